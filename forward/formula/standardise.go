package formula

import (
	"maps"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// An effect is a parameter with a line such as theta ~ normal(mu, tau), whose scale depends on other parameters.
type effect struct {
	line
	// logarithmic is set if the line gives the location and scale of the parameter's log.
	logarithmic bool
}

// The inputs that stand for an effect's likelihood are named by these and the effect's own name.
const precisionOf, shiftOf = "precision of ", "shift of "

// effectOf returns the effect that a prior's term describes, if it does.
func (t *target) effectOf(term term) (e effect, is bool) {
	law := term.prior
	rows, _ := t.narrowed.Find(term.about)
	low, high := t.narrowed.Bounds(rows.First)
	e = effect{t.lines[slices.IndexFunc(t.lines, func(l line) bool { return l.text == term.text })], law.name == "lognormal"}
	scale := slices.Index(law.names, "sigma")
	return e, slices.Contains(law.names, "mu") && scale >= 0 && law.nodes[scale].Level == graph.PerRun &&
		math.IsInf(high, 1) && (e.logarithmic && low == 0 || !e.logarithmic && math.IsInf(low, -1))
}

// standardised is the target whose effects' rows hold z.
type standardised struct {
	*target
	original    *target
	likelihoods map[string]*lanes.Mat
}

// Standardised implements [forward.Hierarchical].
func (t *target) Standardised(precision, shift *lanes.Mat) (_ forward.Target, coordinates []forward.Rows) {
	if t.outside != nil {
		return nil, nil
	}
	script, twin := *t.script, *t
	s, parameters := standardised{&twin, t, map[string]*lanes.Mat{}}, slices.Clone(t.Parameters)
	for _, term := range t.priorTerms() {
		if e, is := t.effectOf(term); is {
			rows := t.narrowed.Coordinates(term.about)
			s.likelihoods[precisionOf+term.about], s.likelihoods[shiftOf+term.about] = precision.Slice(rows.First, rows.End), shift.Slice(rows.First, rows.End)
			script.effects, coordinates = append(script.effects, setting.NamedValue[effect]{Name: term.about, Value: e}), append(coordinates, rows)
		}
	}
	if coordinates == nil {
		return nil, nil
	}
	for i, p := range parameters {
		rows, _ := t.narrowed.Find(p.Name)
		low, high := t.narrowed.Bounds(rows.First)
		if _, is := script.effects.Lookup(p.Name); is {
			low = math.Inf(-1)
		}
		if t.narrowed.Entrywise(p.Name) || p.Value.Ordered {
			parameters[i].Value.Lower, parameters[i].Value.Upper = ifFinite(low), ifFinite(high)
		}
	}
	var err error
	if script.space, err = forward.NewSpace(parameters); err == nil {
		twin.script, twin.narrowed = &script, script.space
		twin.exact, err = script.compile(window{})
	}
	if err != nil {
		// The longer formula may pass a limit that the user's keeps to. That one is then fitted as it is written.
		return nil, nil
	}
	return s, coordinates
}

func (s standardised) Open(replicates lanes.Replicates) (forward.Density, error) {
	simulated, err := s.original.simulate(replicates)
	inputs := maps.Clone(s.likelihoods)
	maps.Copy(inputs, simulated)
	return s.newDensity(s.exact, inputs, replicates.Count), err
}

// A conditional is the normal N(m, s²) that an effect is standardised by, and the log Jacobian of that.
type conditional struct{ mean, sd, logJacobian *graph.Node }

// unstandardise returns the value of an effect whose input is z.
func (out *compiled) unstandardise(c *compiler, name string, e effect) *graph.Node {
	g, z, readsData := c.g, out.inputs[name], c.readsData
	leave := c.enter(frame{})
	law := c.law(e.law).(applied)
	leave()
	c.readsData = readsData
	mu, sigma := law.nodes[slices.Index(law.names, "mu")], law.nodes[slices.Index(law.names, "sigma")]
	precision, shift := graph.Input(z.Length, graph.PerRun, graph.Interval{High: math.Inf(1)}), graph.Input(z.Length, graph.PerRun, graph.Reals)
	out.inputs[precisionOf+name], out.inputs[shiftOf+name] = precision, shift

	// The prior has the share 1/(1 + precision·σ²) of the conditional's precision.
	variance := g.Mul(sigma, sigma)
	share := g.Div(g.Number(1), g.Add(g.Number(1), g.Mul(precision, variance)))
	mean, sd := g.Mul(share, g.Add(mu, g.Mul(variance, shift))), g.Mul(sigma, g.Apply(graph.Sqrt, share))
	u := g.Add(mean, g.Mul(sd, z))
	logJacobian := g.Add(g.Apply(graph.Log, sigma), g.Mul(g.Number(0.5), g.Apply(graph.Log, share)))
	if e.logarithmic {
		logJacobian, u = g.Add(logJacobian, u), g.Apply(graph.Exp, u)
	}
	c.conditionals[name] = conditional{mean, sd, g.Sum(logJacobian, z.Length)}
	return u
}

// standardise adds the effects' Jacobians to a density that has them, and derives their conditionals.
func (out *compiled) standardise(c *compiler) {
	out.derived = nil
	for _, e := range c.effects {
		conditional := c.conditionals[e.Name]
		out.total, out.derived = c.g.Add(out.total, conditional.logJacobian), append(out.derived, conditional.mean, conditional.sd)
	}
}
