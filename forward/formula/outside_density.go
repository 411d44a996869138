package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// An outsideDensity is that of a formula with vectors that other processes compute.
// It asks only about the points that the bounds and the other lines allow.
type outsideDensity struct {
	formula                *density
	unpredicted, predicted *graph.Program
	// links has one for each prediction. The density needs some of them, and the derived variables some.
	links, forDensity, forDerived []*link
	// slopes is nil until a gradient is asked for.
	reversed []reverseLink
	slopes   *graph.Program

	column  []float64
	verdict lanes.Vec
}

// A link fills one outside vector for a block.
type link struct {
	prediction
	Connection
	computeInputs *graph.Program
	memory        *lanes.Mat
	// recent is nil if no point is likely to come twice.
	recent *recentAnswers
	points [][]float64
}

func (t *target) openOutside(replicates lanes.Replicates, simulated map[string]*lanes.Mat) *outsideDensity {
	c, given := t.exact, map[string]*lanes.Mat{}
	maps.Copy(given, simulated)
	for _, p := range c.predictions {
		given[p.name] = lanes.NewMat(p.size, replicates.Count)
	}
	d := &outsideDensity{formula: t.newDensity(c, given, replicates.Count), verdict: lanes.NewVec(replicates.Count, 0)}
	d.unpredicted, d.predicted = d.formula.program(c.unpredicted), d.formula.program(c.predicted)
	inDensity, inDerived := c.sources(c.total), c.sources(c.derived...)
	for _, p := range c.predictions {
		l := &link{
			prediction: p, Connection: p.connect(t.host, replicates.OfChains(), "noise", p.index),
			computeInputs: d.formula.program(p.inputs...), memory: given[p.name], points: make([][]float64, replicates.Count),
		}
		if d.links = append(d.links, l); inDensity[p.output] {
			d.forDensity = append(d.forDensity, l)
		}
		if inDerived[p.output] {
			d.forDerived = append(d.forDerived, l)
		}
		// A point comes again for a derived variable or the rows of data, or when only a parameter moves that is no part of it.
		if !p.Traits().Noisy && (inDerived[p.output] || c.observations > 0 || !t.takesAllParameters(p)) {
			l.recent = t.recentAnswersOf(p.name, replicates.Count)
		}
	}
	return d
}

func (t *target) takesAllParameters(p prediction) bool {
	taken := t.exact.sources(p.inputs...)
	return !slices.ContainsFunc(t.Parameters.Names(), func(name string) bool { return !taken[t.exact.inputs[name]] })
}

// allowed reports whether a lane with this log density so far is still worth asking about.
func allowed(logDensity float64) bool { return logDensity > math.Inf(-1) }

func (d *outsideDensity) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	points, best := d.screen(dst, x), math.Inf(-1)
	if err := fillAll(d.forDensity, dst); err != nil {
		return err
	}
	d.predicted.Run()
	for lane, rest := range d.predicted.Outputs[0] {
		if allowed(dst[lane]) {
			dst[lane] += rest
		}
		if dst[lane] > best {
			best = dst[lane]
		}
	}
	d.formula.target.host.Evaluated(points, best)
	return nil
}

// screen takes on the points x, puts the terms that need no prediction in dst, and counts the points that are in bounds.
func (d *outsideDensity) screen(dst lanes.Vec, x *lanes.Mat) (points int) {
	copy(d.formula.point.Flat(), x.Flat())
	d.unpredicted.Run()
	copy(dst, d.unpredicted.Outputs[0])
	for lane := range dst {
		if d.column = x.Column(d.column[:0], lane); forward.Finite(d.column) {
			points++
		} else {
			dst[lane] = math.Inf(-1)
		}
	}
	return points
}

func fillAll(links []*link, verdict lanes.Vec) error {
	for _, l := range links {
		if err := l.fill(verdict); err != nil {
			return err
		}
	}
	return nil
}

// fill gets the vector for the lanes that the verdict allows, and rules out those that have none.
func (l *link) fill(verdict lanes.Vec) error {
	l.computeInputs.Run()
	for lane := range l.points {
		if l.points[lane] = nil; !allowed(verdict[lane]) {
			l.take(lane, nil, verdict)
			continue
		}
		point := l.pointOf(lane)
		if !forward.Finite(point) {
			verdict[lane] = math.NaN()
			l.take(lane, nil, verdict)
		} else if known := l.recent.find(point); known != nil {
			l.take(lane, known, verdict)
		} else {
			l.points[lane] = point
		}
	}
	answers, err := l.Predict(l.points)
	for lane, answer := range answers {
		if answer != nil {
			l.recent.add(l.points[lane], answer)
			l.take(lane, answer, verdict)
		}
	}
	return err
}

func (l *link) pointOf(lane int) (point []float64) {
	for _, input := range l.computeInputs.Outputs {
		for i := lane; i < len(input); i += len(l.points) {
			point = append(point, input[i])
		}
	}
	return point
}

// take makes an answer a lane's vector. A NaN in it makes the density undefined, and -∞ makes it 0.
func (l *link) take(lane int, answer []float64, verdict lanes.Vec) {
	if answer == nil {
		for row := range l.size {
			l.memory.Row(row)[lane] = math.NaN()
		}
		return
	}
	l.memory.SetColumn(lane, answer)
	if least := slices.Min(answer); !allowed(least) {
		verdict[lane] = least
	}
}

// Derive finds most answers among the recent ones, since a chain stands where it has been evaluated.
func (d *outsideDensity) Derive(dst, x *lanes.Mat) error {
	d.screen(d.verdict, x)
	return errors.Join(fillAll(d.forDerived, d.verdict), d.formula.Derive(dst, x))
}

func (d *outsideDensity) Explain(x *lanes.Mat, lane int) string {
	d.screen(d.verdict, x)
	if !allowed(d.verdict[lane]) {
		return d.formula.explain(lane, slices.DeleteFunc(slices.Clone(d.formula.terms), func(t term) bool { return len(d.formula.predictionsFor(t.total)) > 0 }))
	}
	d.verdict.Fill(math.Inf(-1))
	d.verdict[lane] = 0
	for _, l := range d.forDensity {
		switch err := l.fill(d.verdict); {
		case err != nil:
			return err.Error()
		case !forward.Finite(l.pointOf(lane)):
			return fmt.Sprintf("the input of %s is not finite", l.name)
		case !allowed(d.verdict[lane]):
			return fmt.Sprintf("the answer for %s holds %v", l.name, d.verdict[lane])
		}
	}
	return d.formula.Explain(x, lane)
}

func (d *outsideDensity) Code(c *state.Coder) {
	for _, l := range d.links {
		c.Values(l.Connection)
	}
}

func (d *outsideDensity) Close() (err error) {
	for _, l := range d.links {
		err = errors.Join(err, l.Close())
	}
	return err
}
