package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// ODE is the settings of a system of ordinary differential equations.
type ODE struct {
	Time      Expression           `json:"time" required:"true" help:"A column or a list: the times at which the lines see the states, in any order."`
	Start     Expression           `json:"start,omitempty" help:"The time of the initial values; 0 if left out."`
	By        Expression           `json:"by,omitempty" help:"A column, each of whose groups has a trajectory of its own."`
	States    setting.Named[State] `json:"states" required:"true" help:"The states, by name."`
	Tolerance float64              `json:"tolerance,omitempty" min:"1e-13" max:"0.01" help:"The relative error that one step may make; 1e-6 if left out."`
	Steps     int                  `json:"steps,omitempty" min:"100" max:"100000000" help:"The most steps from one time to the next, past which the point is rejected; 10,000 if left out, and more at a tighter tolerance."`
}

// A State is one unknown function of an ODE, or a vector of them.
type State struct {
	Initial Expression `json:"initial" required:"true" help:"Its value at the start."`
	Rate    Expression `json:"rate" required:"true" help:"Its derivative, in which the states have their present values and t is the time."`
	Size    Expression `json:"size,omitempty" help:"Makes it a vector with this many entries."`
}

const (
	defaultTolerance, defaultSteps = 1e-6, 10_000
	// mostStates bounds the entries of all the states, whose square a stiff system holds.
	mostStates = 2000
	timeName   = "t"
)

// equations is an ODE that has been parsed. An expression that was left out is nil.
type equations struct {
	// whole stands for the setting in messages.
	whole, time, start, by ast.Node
	states                 []equation
}

type equation struct {
	name                string
	initial, rate, size ast.Node
}

func (s *script) declareODE() (err error) {
	if s.ODE == nil {
		return nil
	}
	parse := func(text Expression, path ...string) (node ast.Node) {
		if text != "" && err == nil {
			node, err = s.parse(string(text), source{path: append([]string{"ode"}, path...)})
		}
		return node
	}
	s.equations = &equations{whole: parse("ode"), time: parse(s.ODE.Time, "time"), start: parse(cmp.Or(s.ODE.Start, "0"), "start"), by: parse(s.ODE.By, "by")}
	for _, state := range s.ODE.States {
		name, v := state.Name, state.Value
		e := equation{name, parse(v.Initial, "states", name, "initial"), parse(v.Rate, "states", name, "rate"), parse(v.Size, "states", name, "size")}
		if wrong := s.declare(name, "a state of the ODE"); wrong != nil {
			return setting.At("ode", setting.At("states", setting.At(name, wrong)))
		}
		if err == nil && (e.initial == nil || e.rate == nil) {
			return setting.At("ode", setting.At("states", setting.Errorf(name, "needs an initial value and a rate, as in {initial: 1, rate: -k * %s}", name)))
		}
		s.equations.states = append(s.equations.states, e)
	}
	_, isParameter := s.Parameters.Lookup(timeName)
	switch {
	case err != nil:
		return err
	case len(s.ODE.States) == 0 || s.equations.time == nil:
		return setting.At("ode", errors.New("needs a time and at least one state, as in {time: day, states: {x: {initial: 1, rate: -k * x}}}"))
	case isParameter || s.isState(timeName):
		return setting.Errorf("ode", "has t for the time, but t is also %s; choose another name for that", s.roles[timeName])
	}
	return nil
}

func (s *script) isState(name string) bool {
	return s.equations != nil && slices.ContainsFunc(s.equations.states, func(e equation) bool { return e.name == name })
}

// state returns a state's value at each time. One with a size is a list of such vectors.
func (c *compiler) state(name string) value {
	if c.states == nil {
		defer c.enter(frame{})()
		c.states = c.solve()
	}
	c.readsData = c.readsData || c.states[name].fromData
	return c.states[name]
}

// A schedule sorts the rows by their groups and times. Rows that share both are one visit.
type schedule struct {
	// times holds the distinct times of each group, and heads its first row.
	times [][]float64
	heads []int
	// headOf and visitOf hold, for each row, the first row of its group and the number of its visit.
	headOf, visitOf []int
}

func (c *compiler) schedule(time value) (s schedule) {
	x := c.numbers(time)
	if x.Level != graph.Constant || time.columns > 0 {
		panic(c.mistakef(time.at, "the times must be a column or a list of numbers, which depend on no parameter or simulated value"))
	}
	c.finite(time)
	groups := c.g.Number(1)
	if c.equations.by != nil {
		by := c.compile(c.equations.by)
		if groups = c.groups(by); groups.Length != x.Length {
			panic(c.mistakef(by.at, "%s has %d entries, but there are %d times; give a group for each", format(by.at), groups.Length, x.Length))
		}
	}
	order := graph.Span(0, x.Length)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(groups.At(a), groups.At(b)), cmp.Compare(x.At(a), x.At(b)))
	})
	s.headOf, s.visitOf = make([]int, x.Length), make([]int, x.Length)
	visits := 0
	for i, row := range order {
		if i == 0 || groups.At(row) != groups.At(order[i-1]) {
			s.times, s.heads = append(s.times, nil), append(s.heads, row)
		}
		last := len(s.times) - 1
		if row == s.heads[last] || x.At(row) != x.At(order[i-1]) {
			s.times[last], visits = append(s.times[last], x.At(row)), visits+1
		}
		s.headOf[row], s.visitOf[row] = s.heads[last], visits-1
	}
	return s
}

// byGroup returns the value in each group of a vector with an entry for each time, or nil if v is no such vector.
func (c *compiler) byGroup(s schedule, v value) *graph.Node {
	rows := len(s.headOf)
	if c.length(v) != rows || rows == 1 || !v.fromData && len(s.heads) == 1 {
		return nil
	}
	x := c.numbers(v)
	if c.g.Alike(x, graph.Span(0, rows), s.headOf) {
		return c.g.Select(x, s.heads)
	}
	if v.fromData {
		panic(c.mistakef(v.at, "%s differs between the rows of one trajectory, but the ODE needs a single number for it; "+
			"give each subject its own with `by`, or write what changes as a function of t, as in t < 10 ? a : b", format(v.at)))
	}
	return nil
}

func (c *compiler) starts(s schedule, time value) []float64 {
	v := c.outsideScope(c.equations.start)
	x := cmp.Or(c.byGroup(s, v), c.numbers(v))
	if x.Level != graph.Constant || !x.Scalar() && x.Length != len(s.heads) {
		panic(c.mistakef(v.at, "the start must be a number, or a column with one for each group, and depend on no parameter"))
	}
	c.finite(v)
	for group, row := range s.heads {
		if s.times[group][0] < x.At(group) {
			panic(c.mistakef(time.at, "%s, but no time may come before the start, which is %v; give an earlier `start`", c.describe(time, row), expression.Number(x.At(group))))
		}
	}
	return c.g.Repeat(x, len(s.heads)).Values
}

// solve returns the values of the states by name.
func (c *compiler) solve() map[string]value {
	time := c.outsideScope(c.equations.time)
	s, tolerance := c.schedule(time), cmp.Or(c.ODE.Tolerance, defaultTolerance)
	ode := graph.ODE{
		Time: graph.Input(1, graph.PerRun, graph.Reals), Starts: c.starts(s, time), Times: s.times, Tolerance: tolerance,
		// Steps shrink as the fourth root of the tolerance.
		MostSteps: cmp.Or(c.ODE.Steps, int(math.Round(defaultSteps*math.Sqrt(math.Sqrt(max(defaultTolerance/tolerance, 1)))))),
	}
	c.addEquations(&ode, s)
	solution := c.g.Solve(ode)
	c.fail(fault{c.undefined(c.g.Sum(solution.Node, solution.Length)), asWritten(value{at: c.equations.whole}),
		fmt.Sprintf("its states and rates must stay finite, and take at most %d `steps` from one time to the next", ode.MostSteps)})

	states, row := map[string]value{}, 0
	for i, e := range c.equations.states {
		var v value
		for range ode.States[i].Length {
			series := c.g.Arrange(solution.Node, len(s.visitOf), 1, func(i, _ int) int { return row*solution.Columns + s.visitOf[i] })
			v.items, row = append(v.items, value{node: series.Node, at: e.rate}), row+1
		}
		if e.size == nil {
			v = v.items[0]
		}
		v.fromData = c.readsData
		states[e.name] = v
	}
	return states
}

// addEquations gives the ODE its states, with their initial values and rates.
func (c *compiler) addEquations(ode *graph.ODE, s schedule) {
	rates := newScope(map[string]*graph.Node{timeName: ode.Time}, func(v value) value {
		x := c.byGroup(s, v)
		if x == nil {
			return v
		}
		if !x.Scalar() {
			ode.Locals, ode.ByGroup = append(ode.Locals, graph.Input(1, graph.PerRun, x.Bounds)), append(ode.ByGroup, x)
			x = ode.Locals[len(ode.Locals)-1]
		}
		return value{node: x, at: v.at}
	})
	entries := 0
	for _, e := range c.equations.states {
		size := 1
		if e.size != nil {
			size = c.whole(c.compile(e.size), "the size", 1, mostStates)
		}
		if entries += size; entries > mostStates || entries*len(s.visitOf) > 10*maxLength {
			panic(c.mistakef(e.rate, "by here, the states have %d entries at %d times; the limits are %d entries, and %d at all times together", entries, len(s.visitOf), mostStates, 10*maxLength))
		}
		rates.bound[e.name] = graph.Input(size, graph.PerRun, graph.Reals)
		ode.States = append(ode.States, rates.bound[e.name])
	}
	for i, e := range c.equations.states {
		if c.usesBound(rates, e.initial) {
			panic(c.mistakef(e.initial, "an initial value cannot use a state or t; give what it needs a name of its own, as in initial: n - i0"))
		}
		size := ode.States[i].Length
		ode.Initial, ode.Rates = append(ode.Initial, c.ofState(rates, e.initial, size)), append(ode.Rates, c.ofState(rates, e.rate, size))
	}
}

// ofState compiles the initial value or the rate of a state with so many entries.
func (c *compiler) ofState(rates *scope, node ast.Node, size int) *graph.Node {
	v := c.inScope(rates, node)
	x := c.numbers(v)
	if !x.Scalar() && x.Length != size || v.columns > 0 {
		panic(c.mistakef(node, "%s is %s, but the state has %d; give a vector of states its `size`, and pick each group's own parameter by the column of `by`, as in k[subject]",
			format(node), c.shape(v), size))
	}
	c.finite(v)
	return c.g.Repeat(x, size)
}

// checkInstant refuses t == 12 and t % 12 == 0 in a rate. They hold for no length of time, so such a dose would add nothing.
func (c *compiler) checkInstant(rates *scope, node ast.Node) {
	isTime := func(side ast.Node) bool {
		if remainder, ok := side.(*ast.BinaryNode); ok && remainder.Operator == "%" {
			side = remainder.Left
		}
		return identifier(side) == timeName
	}
	if n, ok := node.(*ast.BinaryNode); ok && n.Operator == "==" && c.equations != nil && rates.bound[timeName] != nil && (isTime(n.Left) || isTime(n.Right)) {
		panic(c.mistakef(node, "%s holds only for an instant, in which a rate adds nothing; spread a dose over a short time, as in amount / 0.01 * (t >= 12 and t < 12.01)", format(node)))
	}
}
