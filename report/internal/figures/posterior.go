package figures

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(1, outputOf(results.Posterior), posteriorIntervals) }

// mostModels is how many targets stages of a fit get figures.
const mostModels = 4

func modelOf(f finished.Fit) string { return f.Target.Stage }

// posteriorIntervals has a figure for each vector of a fit, and one for its scalars if there are several cases.
func posteriorIntervals(r *run, t results.Table) (figures []Figure, err error) {
	fits, err := finished.Fits(r.Folder, t.Stage)
	if err != nil {
		return nil, err
	}
	models := grouping.By(fits, modelOf)
	for _, model := range first(models, mostModels) {
		var all []interval95
		for _, f := range model.Items {
			for _, m := range f.Marginals {
				if drawable(m.Lower) && drawable(m.Upper) {
					all = append(all, interval95{f.Target.Case, m})
				}
			}
		}
		var own []Figure
		vectors := grouping.By(all, interval95.Vector)
		for _, vector := range first(vectors, mostPanels) {
			if vector.Key != "" {
				own = append(own, vectorFigure(vector.Key, vector.Items))
			} else if len(model.Items) > 1 {
				own = append(own, scalarsFigure(vector.Items))
			}
		}
		if len(vectors) > mostPanels {
			own[len(own)-1].Caption += fmt.Sprintf(" %d more vectors have no figure.", len(vectors)-mostPanels)
		}
		figures = append(figures, ofModel(own, model.Key, len(models))...)
	}
	return figures, nil
}

// ofModel names the targets stage in its figures, if there are several.
func ofModel(figures []Figure, model string, models int) []Figure {
	for i := 0; i < len(figures) && models > 1; i++ {
		figures[i].Name, figures[i].Title = model+"-"+figures[i].Name, figures[i].Title+", in "+model
	}
	return figures
}

// An interval95 is a variable's posterior in one case.
type interval95 struct {
	inCase string
	finished.Marginal
}

func (v interval95) caseName() string { return v.inCase }

func (v interval95) style() style {
	if v.Doubtful() {
		return series(1)
	}
	return series(0)
}

func vectorFigure(name string, all []interval95) Figure {
	const mostCases, mostNamed, mostElements = 6, 40, 1000
	cases := grouping.By(all, interval95.caseName)
	var panels []*panel
	var shown []interval95
	longest := 0
	for _, c := range first(cases, mostCases) {
		longest = max(longest, len(c.Items))
	}
	for _, c := range first(cases, mostCases) {
		elements := first(c.Items, mostElements)
		var p *panel
		if longest <= mostNamed {
			p = namedIntervals(name, elements, interval95.Shown)
		} else {
			p = numberedIntervals(name, elements)
		}
		p.title, panels, shown = c.Key, append(panels, p), append(shown, elements...)
	}
	columns, height := panelsOf(len(panels))
	if longest <= mostNamed {
		columns, height = min(columns, 2), linesHeight(longest)
		share(panels, func(p *panel) *axis { return &p.x })
	}
	caption, legend := explainIntervals(shown)
	return Figure{
		Name: "posterior-" + name, Title: "The posterior of " + name,
		Caption: caption + leftOut(len(panels), len(cases), "cases") + leftOut(mostElements, longest, "elements"),
		drawing: grid(panels, columns, height, legend),
	}
}

func scalarsFigure(all []interval95) Figure {
	variables := grouping.By(all, interval95.Shown)
	var panels []*panel
	var shown []interval95
	cases := 0
	for _, variable := range first(variables, mostPanels/2) {
		lines := thinned(variable.Items, mostLines)
		panels, shown, cases = append(panels, namedIntervals(variable.Key, lines, interval95.caseName)), append(shown, lines...), max(cases, len(lines))
	}
	caption, legend := explainIntervals(shown)
	return Figure{
		Name: "posterior", Title: "The posterior in each case",
		Caption: caption + leftOut(len(panels), len(variables), "scalars") + leftOut(cases, len(grouping.Distinct(all, interval95.caseName)), "cases"),
		drawing: grid(panels, 2, linesHeight(cases), legend),
	}
}

func linesHeight(lines int) vg.Length { return 45 + 13*vg.Length(lines) }

// namedIntervals has a line for each interval.
func namedIntervals(label string, all []interval95, name func(interval95) string) *panel {
	p := &panel{x: axis{label: label}}
	for i, v := range all {
		p.y.names = append(p.y.names, name(v))
		p.bar(v.style(), point{v.Lower, -float64(i)}, point{v.Upper, -float64(i)})
		p.symbols(v.style(), point{v.Median, -float64(i)})
	}
	return p
}

// numberedIntervals stands the intervals side by side, in the order of the elements.
func numberedIntervals(label string, all []interval95) *panel {
	p := &panel{x: axis{label: "element"}, y: axis{label: label}}
	medians := make([]point, len(all))
	for i, v := range all {
		s, x := v.style(), float64(i+1)
		s.color, s.width = translucent(s.color, 0.5), vg.Length(math.Min(1.1, 400/float64(len(all))))
		p.bar(s, point{x, v.Lower}, point{x, v.Upper})
		medians[i] = point{x, v.Median}
	}
	p.cloud(ink, medians)
	return p
}

func explainIntervals(shown []interval95) (caption string, legend []entry) {
	caption = "Posterior medians with 95% posterior intervals."
	if slices.ContainsFunc(shown, func(v interval95) bool { return v.Means.Count > 1 }) {
		caption = "Posterior medians and the ends of 95% posterior intervals, each averaged over the replicates."
	}
	if slices.ContainsFunc(shown, interval95.Doubtful) {
		legend = []entry{{"R-hat or ESS beyond its limit", lineSwatch(series(1))}}
	}
	return caption, legend
}
