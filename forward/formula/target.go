package formula

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A target is a script that compiles.
type target struct {
	*script
	exact     *compiled
	variables []string
	// narrowed is the space that chains move in.
	narrowed *forward.Space
	// truePoint is where data are simulated.
	truePoint []float64
	// drawnTruths holds the true values of the replicates that have drawn their own so far.
	drawnTruths *sync.Map
	// predicted counts the rows of the predictions.
	predicted int
	host      forward.Host
	// recent holds the outside vectors' answers by name, for all the densities of a task. It is nil outside one.
	recent map[string]*recentAnswers
}

// compiled is a script's density in one window.
type compiled struct {
	// inputs holds the nodes of the parameters and of the simulated columns.
	inputs map[string]*graph.Node
	// coordinates holds those of the parameters' unconstrained coordinates, in an extended density.
	coordinates map[string]*graph.Node
	terms       []term
	total       *graph.Node
	failures    []fault
	derived     []*graph.Node
	// columns is above 0 for each derived variable that is a matrix.
	columns      []int
	labels       []string
	observations int
	hidden       bool
	// jumps is set if total is known to jump as a parameter moves.
	jumps       bool
	derivatives *derivatives
	// predictions lists the outside vectors. If there are any, total is also split by whether terms need one.
	predictions            []prediction
	unpredicted, predicted *graph.Node
	notes                  []string
	// bytes is the memory of the nodes, apart from the data file's own numbers.
	bytes int
}

// Target implements forward.Model.
func (m *Model) Target() (forward.Target, error) {
	s, err := m.read()
	if err != nil {
		return nil, err
	}
	t := &target{script: s, variables: s.space.Names(), host: forward.Alone{}}
	if err := s.prepareOutside(); err != nil {
		return nil, err
	}
	if t.exact, err = s.compile(window{}); err != nil {
		return nil, err
	}
	t.narrowed = t.narrowSpace()
	if err := t.nameDerived(); err != nil {
		return nil, err
	}
	if err := cmp.Or(t.checkOutside(), t.checkUse(), t.checkPredict()); err != nil {
		return nil, err
	}
	if m.DrawsTruth {
		return t.withDrawnTruth()
	}
	if len(m.Truth) == 0 && len(m.Simulate) == 0 {
		return t, nil
	}
	return t.withTruth()
}

// begin returns a compiler whose inputs are made, and no more.
func (s *script) begin(w window) (*compiler, *compiled) {
	out := &compiled{inputs: map[string]*graph.Node{}, derivatives: new(derivatives)}
	for _, p := range s.Parameters {
		rows, _ := s.space.Find(p.Name)
		low, high := s.space.Bounds(rows.First)
		out.inputs[p.Name] = graph.Input(rows.End-rows.First, graph.PerRun, graph.Interval{Low: low, High: high})
	}
	for _, name := range s.Simulate {
		out.inputs[name] = graph.Input(s.rows, graph.PerBlock, graph.Reals)
	}
	c := s.newCompiler(nil)
	c.window, c.unknown = w, func(name string) *graph.Node { return out.input(c, name) }
	return c, out
}

func (s *script) compile(w window) (*compiled, error) {
	c, out := s.begin(w)
	return out, attempt(func() {
		for _, l := range s.lines {
			t := c.term(l)
			out.terms, out.observations = append(out.terms, t), max(out.observations, t.observations)
		}
		if c.pairs > 0 {
			// Beside a kernel regression, a line about data alone only says how to simulate them.
			out.terms = slices.DeleteFunc(out.terms, func(t term) bool { return t.observations > 0 && t.total.Level < graph.PerRun })
		}
		out.total, out.observations, out.hidden = c.total(out.terms), max(out.observations, c.pairs), c.hidden
		out.jumps = c.jumps
		out.total, out.failures = c.unlessFailed(out.total), c.failures
		for _, d := range s.Derived {
			v := c.declared(nil, d.Name)
			out.derived, out.columns = append(out.derived, c.numbers(v)), append(out.columns, columnsOf(v))
		}
		if s.effects != nil {
			out.standardise(c)
			return
		}
		if out.predictions != nil {
			out.splitTotal(c)
		}
		out.bytes = graph.Bytes(append([]*graph.Node{out.total}, out.derived...), slices.Collect(maps.Values(c.columns)))
		c.checkUnused()
		out.labels, out.notes = c.variableLabels(out), c.told
	})
}

// checkUnused compiles the definitions that nothing has used, which may still hold a mistake.
func (c *compiler) checkUnused() {
	if c.equations != nil {
		c.declared(nil, c.equations.states[0].name)
	}
	for _, l := range c.Let {
		if !c.scoped[l.Name] {
			c.declared(nil, l.Name)
		}
	}
}

// mostDerived bounds the derived variables, each of which is a column of the draws.
const mostDerived = 10_000

func (t *target) nameDerived() error {
	count := 0
	for i, d := range t.Derived {
		length := t.exact.derived[i].Length
		if count += length; count > mostDerived {
			return setting.At("derived", setting.Errorf(d.Name, "brings the number of derived variables to %d; the limit is %d", count, mostDerived))
		}
		if length == 1 {
			t.variables = append(t.variables, d.Name)
			continue
		}
		for row := range length {
			t.variables = append(t.variables, entryName(d.Name, row, t.exact.columns[i]))
		}
	}
	return nil
}

// checkUse refuses a parameter that nothing keeps from running off.
func (t *target) checkUse() error {
	used := t.exact.sources(t.exact.total)
	for _, p := range t.Parameters {
		input := t.exact.inputs[p.Name]
		if !used[input] && math.IsInf(input.Bounds.High-input.Bounds.Low, 0) {
			return setting.At("parameters", setting.Errorf(p.Name,
				"the density does not depend on it, so it has no distribution; add a line such as %s ~ normal(0, 1), give it both bounds, or remove it", p.Name))
		}
	}
	return nil
}

func (t *target) Variables() []string   { return t.variables }
func (t *target) Space() *forward.Space { return t.narrowed }
func (t *target) Hidden() bool          { return t.exact.hidden }

// Observations has none to offer where another process would predict them all in any case.
func (t *target) Observations() int {
	if t.outside != nil {
		return 0
	}
	return t.exact.observations
}

// numberSeconds is what a kernel takes for one number: between a sum and a log.
const numberSeconds = 1e-9

func (t *target) Traits() forward.Traits {
	const perWord, perVariable = 250, 64
	return t.withOutside(forward.Traits{
		Seconds: float64(graph.Work(t.exact.total)) * numberSeconds,
		Bytes:   float64(t.exact.bytes + perWord*len(t.sources) + perVariable*len(t.variables)),
		// A lane holds each simulated column, and two more that are computed from it.
		LaneBytes: float64(3*8*t.rows*len(t.Simulate) + graph.LaneBytes(t.exact.total)),
		Stateless: true, Vectorised: true, Uneven: t.equations != nil, Varying: len(t.Simulate) > 0,
		GradientLaneBytes: float64(graph.GradientLaneBytes(t.exact.total)),
		Gradient:          t.exact.differentiable(), Jumps: t.exact.jumps,
		Multimodal: slices.ContainsFunc(t.exact.terms, func(t term) bool { return t.mixesParameters }),
	})
}

func (t *target) Smoothed() bool {
	return t.Observations() > 0 && !slices.ContainsFunc(t.exact.terms, func(t term) bool { return t.observations > 0 })
}

func (t *target) Open(replicates lanes.Replicates) (forward.Density, error) {
	simulated, err := t.simulate(replicates)
	if err != nil {
		return nil, err
	}
	if t.outside != nil {
		return t.openOutside(replicates, simulated), nil
	}
	return t.newDensity(t.exact, simulated, replicates.Count), nil
}
