package figures

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() {
	register(10, mainOf(results.Simulate), trajectories)
	register(10, outputOf(results.Fast), twoScales)
}

// mostTimes is how many samples from the start of a trajectory are drawn.
const mostTimes = 1201

func overTime(track finished.Track, variable string) []point {
	return zip(track[string(column.Time)], track[variable])
}

// firstCase is the sentence of a caption that names the case shown, if there are several.
func firstCase(cases []results.Simulation) string {
	if len(cases) == 1 {
		return ""
	}
	return fmt.Sprintf(" The figure has the first of %d cases, %s.", len(cases), cases[0].Case)
}

// trajectories follows X₁ in a perturbed ensemble, or in one replicate of a model with no fast ring.
func trajectories(r *run, t results.Table) ([]Figure, error) {
	const mostReplicates = 101
	cases, err := finished.Simulations(r.Folder, t.Stage)
	if err != nil || cases[0].Perturbation == 0 && cases[0].Model.Settings.J > 0 {
		return nil, err
	}
	replicates := 1
	if cases[0].Perturbation > 0 {
		replicates = mostReplicates
	}
	tracks, err := finished.ReadTracks(r.Folder, t.Name, []string{"x1"}, replicates, mostTimes)
	if err != nil {
		return nil, err
	}
	p := &panel{x: axis{label: "time"}, y: axis{label: "x1"}}
	control, perturbed := style{color: ink, width: 1.3}, style{color: translucent(grey, 0.45), width: 0.5}
	for _, track := range tracks[1:] {
		p.curve(perturbed, overTime(track, "x1"))
	}
	p.curve(control, overTime(tracks[0], "x1"))
	f := Figure{Name: "trajectory", Title: "A trajectory", Caption: "One variable of replicate 0."}
	var legend []entry
	if len(tracks) > 1 {
		f.Title = "Trajectories from nearly the same start"
		f.Caption = fmt.Sprintf("One variable of replicate 0, and of %d replicates whose start differs from it by normal errors of sd %g.", len(tracks)-1, cases[0].Perturbation)
		legend = []entry{{"unperturbed", lineSwatch(control)}, {"perturbed", lineSwatch(perturbed)}}
	}
	f.Caption, f.drawing = f.Caption+firstCase(cases), grid([]*panel{p}, 1, 200, legend)
	return []Figure{f}, nil
}

// twoScales shows the slow and fast variables of replicate 0: over time, round the ring, and how they couple.
func twoScales(r *run, t results.Table) ([]Figure, error) {
	cases, err := finished.Simulations(r.Folder, t.Stage)
	if err != nil {
		return nil, err
	}
	shown := cases[0]
	k, j := shown.Model.Settings.K, shown.Model.Settings.J
	if j == 0 || shown.KeepFast == 0 {
		return nil, nil
	}
	m := rings{x: finished.Numbered("x", k), u: finished.Numbered("u", k), y: finished.Numbered("y", k*j)}
	slow, err := finished.ReadTracks(r.Folder, t.Stage, m.x, 1, mostTimes)
	if err != nil {
		return nil, err
	}
	fast, err := finished.ReadTracks(r.Folder, t.Name, slices.Concat(m.u, m.y), 1, mostTimes)
	if err != nil {
		return nil, err
	}
	closures, err := finished.LeastSquares(r.Folder, finished.Target{Stage: t.Stage, Case: shown.Case})
	m.slow, m.fast = slow[0], fast[0]
	figures := []Figure{m.overTime(), m.atTheStart(), m.coupling(closures)}
	for i := range figures {
		figures[i].Caption += firstCase(cases)
	}
	return figures, err
}

// rings holds one replicate of the two-scale model, and the names of its columns.
type rings struct {
	slow, fast finished.Track
	x, u, y    []string
}

var slowStyle, fastStyle = style{color: vermillion, width: 1.3}, style{color: blue, width: 0.7}

func (m rings) overTime() Figure {
	p := &panel{x: axis{label: "time"}, y: axis{label: "value"}}
	p.curve(fastStyle, overTime(m.fast, "y1"))
	p.curve(slowStyle, overTime(m.slow, "x1"))
	return Figure{
		Name: "scales", Title: "The two scales over time", Caption: "One slow variable of replicate 0, and the first of the fast variables that it drives.",
		drawing: grid([]*panel{p}, 1, 200, []entry{{"slow, x1", lineSwatch(slowStyle)}, {"fast, y1", lineSwatch(fastStyle)}}),
	}
}

func (m rings) atTheStart() Figure {
	p := &panel{x: axis{label: "site k"}, y: axis{label: "value"}}
	// A site's fast variables are spread evenly around it.
	along := func(track finished.Track, names []string) (points []point) {
		for i, name := range names {
			points = append(points, point{0.5 + (float64(i)+0.5)*float64(len(m.x))/float64(len(names)), track[name][0]})
		}
		return points
	}
	p.curve(fastStyle, along(m.fast, m.y))
	p.curve(slowStyle, along(m.slow, m.x))
	dots := series(1)
	dots.shape = diamond
	p.symbols(dots, along(m.slow, m.x)...)
	return Figure{
		Name: "ring", Title: "The two scales round the ring", Caption: "All the variables of replicate 0 at time 0. The fast ones are drawn around the site that drives them.",
		drawing: grid([]*panel{p}, 1, 200, []entry{{"slow, X", ribbonSwatch(dots)}, {"fast, Y", lineSwatch(fastStyle)}}),
	}
}

func (m rings) coupling(closures map[int][]float64) Figure {
	const mostDots, corners = 4000, 80
	p := &panel{x: axis{label: "X"}, y: axis{label: "coupling term"}}
	var dots []point
	for k, x := range m.x {
		dots = append(dots, zip(m.slow[x], m.fast[m.u[k]])...)
	}
	p.cloud(skyBlue, thinned(dots, mostDots))
	legend, span := []entry{dotEntry("simulated", skyBlue)}, p.x.values
	for _, fitted := range []struct {
		degree int
		style
	}{{1, style{color: ink, width: 1.3}}, {4, style{color: vermillion, width: 1.3, dashes: dashed}}} {
		if closures[fitted.degree] == nil {
			continue
		}
		curve := make([]point, corners+1)
		for i := range curve {
			curve[i].x = span.low + (span.high-span.low)*float64(i)/corners
			for _, coefficient := range slices.Backward(closures[fitted.degree]) {
				curve[i].y = curve[i].y*curve[i].x + coefficient
			}
		}
		p.curve(fitted.style, curve)
		legend = append(legend, entry{fmt.Sprint("least squares, degree ", fitted.degree), lineSwatch(fitted.style)})
	}
	return Figure{
		Name: "coupling", Title: "The term that a closure stands for",
		Caption: "The coupling term (hc/b) ΣY against X, at the sites of replicate 0, and the polynomials that fit it best over all replicates.",
		drawing: grid([]*panel{p}, 1, 240, legend),
	}
}
