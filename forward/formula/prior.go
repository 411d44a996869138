package formula

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// A prior is the lines that give parameters a distribution row by row, as mu ~ normal(0, 10) does.
type prior struct {
	*density
	// factors come in an order in which they can be drawn.
	factors []factor
}

// A factor is the prior of one parameter.
type factor struct {
	*applied
	rows forward.Rows
	// arguments computes those of the distribution.
	arguments *graph.Program
}

// OpenPrior implements [forward.Bayesian].
func (t *target) OpenPrior(width int) forward.Prior {
	g, terms := graph.New(), t.priorTerms()
	c := &compiled{inputs: map[string]*graph.Node{}, total: g.Number(0)}
	for _, p := range t.Parameters {
		c.inputs[p.Name] = t.exact.inputs[p.Name]
	}
	for _, term := range terms {
		c.total = g.Add(c.total, term.total)
	}
	p := &prior{density: t.newDensity(c, nil, width)}
	for _, term := range terms {
		rows, _ := t.space.Find(term.about)
		p.factors = append(p.factors, factor{term.prior, rows, p.program(term.prior.nodes...)})
	}
	return p
}

// priorTerms returns the first such line of each parameter, each after those of its arguments' parameters.
// It leaves out lines that depend on each other in a circle, or on anything but parameters and data.
func (t *target) priorTerms() (ordered []term) {
	parameters, waiting := map[*graph.Node]bool{}, map[*graph.Node]term{}
	for _, p := range t.Parameters {
		input := t.exact.inputs[p.Name]
		parameters[input] = true
		i := slices.IndexFunc(t.exact.terms, func(term term) bool {
			return term.prior != nil && term.about == p.Name && graph.Longest(term.prior.nodes...) <= input.Length
		})
		if i >= 0 && t.narrowed.Entrywise(p.Name) {
			waiting[input] = t.exact.terms[i]
		}
	}
	ready := func(term term) bool {
		for _, argument := range term.prior.nodes {
			for source := range graph.Sources(argument) {
				if _, waits := waiting[source]; waits || !parameters[source] {
					return false
				}
			}
		}
		return true
	}
	for before := -1; before < len(ordered); {
		before = len(ordered)
		for _, p := range t.Parameters {
			if term, waits := waiting[t.exact.inputs[p.Name]]; waits && ready(term) {
				delete(waiting, t.exact.inputs[p.Name])
				ordered = append(ordered, term)
			}
		}
	}
	return ordered
}

func (p *prior) Covers(row int) bool {
	return slices.ContainsFunc(p.factors, func(f factor) bool { return f.rows.First <= row && row < f.rows.End })
}

// boundTries is how many draws may fall outside a parameter's bounds before it is left where it was.
const boundTries = 16

func (p *prior) Draw(x *lanes.Mat, stream *lanes.Streams) {
	r := newRandom(stream)
	copy(p.point.Flat(), x.Flat())
	for _, f := range p.factors {
		f.arguments.Run()
		low, high := p.target.narrowed.Bounds(f.rows.First)
		values, arguments := p.point.Slice(f.rows.First, f.rows.End).Flat(), make([]float64, len(f.nodes))
		for at := range values {
			for i, argument := range f.arguments.Outputs {
				arguments[i] = argument[at%len(argument)]
			}
			for try := 0; try < boundTries && f.admits(arguments); try++ {
				if value := f.distribution.draw(r, arguments); low < value && value < high {
					values[at] = value
					break
				}
			}
		}
	}
	copy(x.Flat(), p.point.Flat())
}

// admits reports whether the distribution has a draw with these arguments.
func (d distribution) admits(arguments []float64) bool {
	for i, x := range arguments {
		if domain := d.arguments[i]; !(domain.low < x && x < domain.high) {
			return false
		}
	}
	return true
}
