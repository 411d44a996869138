package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	const signature = "[[1 - p, p], [q, 1 - q]], first(...), second(...)"
	registerLaw("hmm", signature, 2, math.MaxInt, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		h := c.hmm(at, arguments)
		if h.start.nodes = stationary(c.g, h.transitions); h.start.nodes == nil {
			panic(c.mistakef(arguments[0], "every state of the transition matrix must lead, in some steps, to the first; or give the first state's probabilities to hmm_from"))
		}
		return h
	})
	registerLaw("hmm_from", "[start1, start2], "+signature, 3, math.MaxInt, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		h := c.hmm(at, arguments[1:])
		h.start = c.stateLaw(c.compile(arguments[0]), len(h.transitions), "the probabilities of hmm_from's first state")
		return h
	})
}

// hmm is the law of a series whose components are chosen by a Markov chain.
type hmm struct {
	components
	// transitions holds the law of the next state for each state.
	transitions []weights
	start       weights
	// by numbers each row's sequence from 1, if there are several.
	by   *graph.Node
	byAt ast.Node
	// states holds that of each sequence's last row drawn.
	states map[float64]int
}

// hmm reads a transition matrix and the components.
func (c *compiler) hmm(at ast.Node, arguments []ast.Node) *hmm {
	matrix := c.compile(arguments[0])
	states := len(c.square(matrix, "the transition matrix"))
	h := &hmm{components: c.components(at, arguments[1:], states, "rows in the transition matrix"), states: map[float64]int{}}
	for _, row := range c.items(matrix) {
		h.transitions = append(h.transitions, c.stateLaw(row, states, "the probabilities in a row of hmm's transition matrix"))
	}
	c.hidden = true
	return h
}

func (c *compiler) stateLaw(v value, states int, subject string) weights {
	w := c.weights(v, subject)
	if len(w.nodes) != states || graph.Longest(w.nodes...) > 1 {
		panic(c.mistakef(v.at, "%s must be %d single numbers", subject, states))
	}
	return w
}

// stationary returns a chain's stationary law by the elimination of Grassmann,
// Taksar and Heyman, which subtracts nothing and so loses no digits. It returns
// nil if some state cannot lead to the first, whatever the parameters.
func stationary(g *graph.Graph, transitions []weights) []*graph.Node {
	p := make([][]*graph.Node, len(transitions))
	for i, row := range transitions {
		p[i] = slices.Clone(row.nodes)
	}
	for last := len(p) - 1; last > 0; last-- {
		leaving := g.Number(0)
		for _, entry := range p[last][:last] {
			leaving = g.Add(leaving, entry)
		}
		if leaving.Bounds == (graph.Interval{}) {
			return nil
		}
		for i := range last {
			p[i][last] = g.Div(p[i][last], leaving)
			for j := range last {
				p[i][j] = g.Add(p[i][j], g.Mul(p[i][last], p[last][j]))
			}
		}
	}
	law, total := []*graph.Node{g.Number(1)}, g.Number(1)
	for j := 1; j < len(p); j++ {
		mass := g.Number(0)
		for i := range j {
			mass = g.Add(mass, g.Mul(law[i], p[i][j]))
		}
		law, total = append(law, mass), g.Add(total, mass)
	}
	for j := range law {
		law[j] = g.Div(law[j], total)
	}
	return law
}

// logDensity gives each row its log density given the rows before it.
func (h *hmm) logDensity(c *compiler, x value) logDensity {
	densities, s := h.logDensities(c, x)
	var transitions []*graph.Node
	s.invalid = append(s.invalid, h.start.faults...)
	for _, row := range h.transitions {
		transitions, s.invalid = append(transitions, row.nodes...), append(s.invalid, row.faults...)
	}
	if h.by != nil {
		s.density = h.filterSequences(c, densities, transitions, s.rows)
	} else {
		s.density = c.g.Filter(densities, transitions, h.start.nodes, s.rows, cmp.Or(c.window.block, s.rows))
	}
	return s
}

func (h *hmm) draw(r *random, row int) float64 {
	next, sequence := h.start, 1.0
	if h.by != nil {
		sequence = h.by.At(row)
	}
	if state, started := h.states[sequence]; started {
		next = h.transitions[state]
	}
	h.states[sequence] = next.choose(r, row)
	return h.laws[h.states[sequence]].draw(r, row)
}
