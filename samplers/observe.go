package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// An Observation is one chain of each replicate after a step, on the user's scale,
// whatever coordinates the chain moves in.
type Observation struct {
	// Variables holds the parameters and then the derived variables.
	Variables  *lanes.Mat
	LogDensity lanes.Vec
	// Accepted is 1 where the last step moved, and Jump is the squared length of that move.
	Accepted, Jump lanes.Vec
	// Statistics are those of a [Reporter].
	Statistics []Statistic
}

// An observer turns a block's chains into observations.
type observer struct {
	// chains has an entry for each of the block's.
	chains []Observation
	// parameters and derived are the two parts of each entry's variables. They are
	// nil if the chains' coordinates are the variables, and need no copy.
	parameters, derived []*lanes.Mat
	// dealt holds the lanes of the one entry, dealt out to the chains that they are.
	// It is nil if a lane is a replicate.
	dealt []Observation
	// current is set while derived and dealt are up to date.
	current bool
}

// add takes in one more of the block's chains.
func (o *observer) add(b *Block, c *Chain) {
	variables, parameters := len(b.source.Variables()), len(b.Target.Space().Names())
	seen := Observation{Variables: c.X, LogDensity: c.LogDensity, Accepted: c.Accepted, Jump: c.Jump}
	if variables != b.Dimension || !b.Target.Space().Free() {
		seen.Variables, seen.LogDensity, seen.Jump = b.Mat(variables), b.Vec(), b.Vec()
		o.parameters, o.derived = append(o.parameters, seen.Variables.Slice(0, parameters)), append(o.derived, seen.Variables.Slice(parameters, variables))
	}
	o.chains = append(o.chains, seen)
	if chains := b.replicates.Chains; chains > 1 {
		width := b.Width / chains
		for range chains {
			o.dealt = append(o.dealt, Observation{
				Variables: lanes.NewMat(variables, width), LogDensity: lanes.NewVec(width, 0), Accepted: lanes.NewVec(width, 0), Jump: lanes.NewVec(width, 0),
			})
		}
	}
}

// attach makes the observations show the sampler's statistics.
func (o *observer) attach(b *Block, s Sampler) {
	reporter, reports := s.(Reporter)
	if !reports {
		return
	}
	for i := range o.chains {
		o.chains[i].Statistics = reporter.Statistics(i)
	}
	for i := range o.dealt {
		o.dealt[i].Statistics = nil
		for _, statistic := range o.chains[0].Statistics {
			o.dealt[i].Statistics = append(o.dealt[i].Statistics, Statistic{statistic.Name, lanes.NewVec(b.Width/len(o.dealt), 0)})
		}
	}
}

// follow brings the observed parameters up to date with the chains. It is needed at every step, for the jumps.
func (b *Block) follow() {
	o := &b.observer
	for i, parameters := range o.parameters {
		x, logJacobian := b.Target.Point(b.Chains[i].X)
		kernel.MoveTo(parameters, o.chains[i].Jump, x)
		lanes.Sub(o.chains[i].LogDensity, b.Chains[i].LogDensity, logJacobian)
	}
	o.current = false
}

// Observe returns each chain of the replicates, with a lane for each replicate. The next step overwrites it.
func (b *Block) Observe() []Observation {
	o := &b.observer
	if !o.current {
		for i, derived := range o.derived {
			if derived.Rows() > 0 {
				b.Fail(b.Target.Derive(derived, b.Chains[i].X, o.parameters[i]))
			}
		}
		for chain := range o.dealt {
			o.dealt[chain].take(&o.chains[0], chain, len(o.dealt))
		}
		o.current = true
	}
	if o.dealt != nil {
		return o.dealt
	}
	return o.chains
}

// take copies every stride-th lane of all, from first on.
func (o *Observation) take(all *Observation, first, stride int) {
	take := func(dst, src lanes.Vec) {
		for i := range dst {
			dst[i] = src[first+i*stride]
		}
	}
	take(o.Variables.Flat(), all.Variables.Flat())
	take(o.LogDensity, all.LogDensity)
	take(o.Accepted, all.Accepted)
	take(o.Jump, all.Jump)
	for i, statistic := range o.Statistics {
		take(statistic.Values, all.Statistics[i].Values)
	}
}
