package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// withDrawnTruth is a target whose replicates each draw their parameters from the prior, and then their data.
//
// That prior is the density's own: the product of the parameters' lines, cut off by the bounds and
// conditions. So a draw that breaks one of them is drawn again as a whole, with all that it depends on.
type withDrawnTruth struct{ *target }

// A replicate may make truthTries draws of all its parameters, and entryTries of an entry whose law is fixed.
const truthTries, entryTries = 2000, 100_000

func (t *target) withDrawnTruth() (forward.Target, error) {
	if err := t.checkPriors(); err != nil {
		return nil, err
	}
	t.drawnTruths = new(sync.Map)
	// A trial brings out mistakes while they can still be placed in the file. It calls no other process.
	_, err := t.drawTruth(lanes.Replicates{Count: 1}, t.outside == nil)
	return withDrawnTruth{t}, err
}

// checkPriors refuses a density that is more than a law for each parameter and simulated column, and conditions on the parameters.
func (t *target) checkPriors() error {
	for _, p := range t.Parameters {
		rows, _ := t.space.Find(p.Name)
		low, high := t.space.Bounds(rows.First)
		switch lines := t.linesOf(p.Name); {
		case p.Value.Correlation:
			return setting.At("parameters", setting.Errorf(p.Name, "is a correlation matrix, which `truth: prior` cannot draw; give a map of true values"))
		case len(lines) == 1 && t.exact.termOf(lines[0]).rows > rows.End-rows.First:
			return setting.At("parameters", setting.Errorf(p.Name, "gets several densities at once from its line, which `truth: prior` cannot draw from; give the distribution one argument for each entry"))
		case len(lines) > 1 || len(lines) == 0 && math.IsInf(high-low, 0):
			return setting.At("parameters", setting.Errorf(p.Name, "needs one line of the form %s ~ distribution(...) for `truth: prior` to draw from, and the density has %d", p.Name, len(lines)))
		}
	}
	for i, l := range t.lines {
		total := t.exact.termOf(l).total
		if t.drawsFrom(l) || total == nil || total.Level == graph.Constant {
			continue
		}
		used := t.exact.sources(total)
		onData := slices.ContainsFunc(t.Simulate, func(name string) bool { return used[t.exact.inputs[name]] })
		if l.law != nil || !isCondition(l.value) || onData {
			return setting.AtItem("density", i, errors.New("`truth: prior` cannot draw from this line; write it as the distribution of a whole parameter, or list its column under `simulate`"))
		}
	}
	return nil
}

// termOf returns the term of a line, or the zero term if the line only serves to simulate.
func (c *compiled) termOf(l line) term {
	if i := slices.IndexFunc(c.terms, func(t term) bool { return t.text == l.text }); i >= 0 {
		return c.terms[i]
	}
	return term{}
}

// drawsFrom reports whether a line gives the law of a parameter or of a simulated column.
func (t *target) drawsFrom(l line) bool {
	_, isParameter := t.space.Find(identifier(l.value))
	return l.law != nil && (isParameter || slices.Contains(t.Simulate, identifier(l.value)))
}

// drawTruth returns a compiler that knows one replicate's parameters and, if asked, its simulated columns.
func (t *target) drawTruth(replicate lanes.Replicates, withData bool) (c *compiler, err error) {
	drawData := func() {
		for _, name := range t.Simulate {
			c.declared(nil, name)
		}
	}
	for try := range truthTries {
		c = t.simulator(replicate, try, func(c *compiler, name string) *graph.Node {
			return t.drawParameter(c, name, newRandom(replicate.Streams("truth "+name, try)))
		})
		err = attempt(func() {
			t.checkDrawn(c)
			// Where the data have no law, the density is 0. But another process may fail for other reasons.
			if withData && t.outside == nil {
				drawData()
			}
		})
		if _, hopeless := errors.AsType[beyondBounds](err); hopeless {
			return nil, err
		} else if err == nil && withData {
			return c, attempt(drawData)
		} else if err == nil {
			return c, nil
		}
	}
	return nil, fmt.Errorf("none of %d draws from the prior will do: %w", truthTries, err)
}

// checkDrawn draws all the parameters, and stops at a bound or a condition that they break.
func (t *target) checkDrawn(c *compiler) {
	var point []float64
	for _, p := range t.Parameters {
		point = append(point, c.declared(nil, p.Name).node.Values...)
	}
	if err := t.space.Check(point); err != nil {
		panic(mistake{setting.Errorf("truth", "the draws from the prior keep breaking its bounds, as where %w; write priors that keep to them more often", err)})
	}
	for _, l := range t.lines {
		if l.law == nil && isCondition(l.value) {
			c.line(l)
		}
	}
}

// beyondBounds is the error of a fixed law that next to never gives a value within its parameter's bounds.
type beyondBounds struct{ error }

func (t *target) drawParameter(c *compiler, name string, r *random) *graph.Node {
	rows, _ := t.space.Find(name)
	low, high := t.space.Bounds(rows.First)
	declared, _ := t.Parameters.Lookup(name)
	values, lines := make([]float64, rows.End-rows.First), t.linesOf(name)
	if len(lines) == 0 {
		return c.g.Vector(drawFlat(values, declared, r))
	}
	law, own := c.constantLaw(lines[0], len(values)), t.exact.termOf(lines[0]).prior
	// The mass that bounds cut from a fixed law is fixed too, so its entries may be drawn again one by one.
	fixed := own != nil && !slices.ContainsFunc(own.nodes, func(n *graph.Node) bool { return n.Level > graph.Constant })
	for row := range values {
		for try := 1; ; try++ {
			if values[row] = law.draw(r, row); !fixed || low < values[row] && values[row] < high {
				break
			} else if try == entryTries {
				panic(mistake{setting.At("parameters", setting.At(name, beyondBounds{fmt.Errorf("none of %d draws from its prior lies within its bounds; move the prior or the bounds", try)}))})
			}
		}
	}
	// Entries with one law are as likely in any order.
	if declared.Ordered && own != nil && graph.Longest(own.nodes...) <= 1 {
		slices.Sort(values)
	}
	return c.g.Vector(values)
}

// drawFlat fills values with a uniform draw from a simplex, or from between two bounds.
func drawFlat(values []float64, p forward.Parameter, r *random) []float64 {
	if p.Simplex {
		flat := dirichlet{shapes: graph.New().Vector(lanes.NewVec(len(values), 1))}
		for row := range values {
			values[row] = flat.draw(r, row)
		}
		return values
	}
	for row := range values {
		values[row] = math.FMA(r.uniform(), *p.Upper-*p.Lower, *p.Lower)
	}
	if p.Ordered {
		slices.Sort(values)
	}
	return values
}

// noteTruth keeps the true values of the variables, which the compiler of a replicate knows.
func (t *target) noteTruth(c *compiler, replicate lanes.Replicates) {
	var values []float64
	for _, p := range t.Parameters {
		values = append(values, c.declared(nil, p.Name).node.Values...)
	}
	for i, d := range t.Derived {
		derived := lanes.NewVec(t.exact.derived[i].Length, math.NaN())
		// One that is undefined at the truth has none.
		_ = attempt(func() { copy(derived, c.g.Repeat(c.numbers(c.declared(nil, d.Name)), len(derived)).Values) })
		values = append(values, derived...)
	}
	t.drawnTruths.Store(addressOf(replicate), values)
}

// addressOf returns the block of the replicate that a single lane belongs to.
func addressOf(lane lanes.Replicates) lanes.Replicates {
	lane.First, lane.Chains = lane.Replicate(0), 0
	return lane
}

// TrueValues implements [forward.DrawnTruth].
func (t withDrawnTruth) TrueValues(replicate lanes.Replicates) ([]float64, error) {
	if _, known := t.drawnTruths.Load(addressOf(replicate)); !known {
		if _, err := t.atTruth(replicate); err != nil {
			return nil, err
		}
	}
	values, _ := t.drawnTruths.Load(addressOf(replicate))
	return values.([]float64), nil
}

// In implements [forward.Hosted].
func (t withDrawnTruth) In(host forward.Host) forward.Target {
	return withDrawnTruth{t.target.In(host).(*target)}
}
