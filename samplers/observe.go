package samplers

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// An Observation is a chain's state on the user's scale, whatever scale the chain moves on.
type Observation struct {
	// Variables holds the parameters and then the derived variables.
	Variables  *lanes.Mat
	LogDensity lanes.Vec
	// Accepted is 1 where the last step moved, and Jump is the squared length of that move.
	Accepted, Jump lanes.Vec
}

// A witness follows a chain whose coordinates are not the target's variables.
type witness struct {
	Observation
	parameters, derived *lanes.Mat
	// derivedAt is the iteration at which derived was last filled.
	derivedAt int
}

func (b *Block) newWitness(c *Chain, variables int) *witness {
	w := &witness{Observation: Observation{b.Mat(variables), b.Vec(), c.Accepted, b.Vec()}}
	parameters := len(b.Chart.Space.Names())
	w.parameters, w.derived = w.Variables.Slice(0, parameters), w.Variables.Slice(parameters, variables)
	return w
}

// follow brings the witnesses up to date with the chains.
func (b *Block) follow() {
	for i, w := range b.witnesses {
		x, logJacobian := b.Chart.Point(b.Chains[i].X)
		kernel.MoveTo(w.parameters, w.Jump, x)
		if b.Chart.Bare {
			copy(w.LogDensity, b.Chains[i].LogDensity)
		} else {
			lanes.Sub(w.LogDensity, b.Chains[i].LogDensity, logJacobian)
		}
		w.derivedAt = -1
	}
}

// watch adds a chain to those that Observe returns.
func (b *Block) watch(c *Chain, variables int) {
	seen := Observation{c.X, c.LogDensity, c.Accepted, c.Jump}
	if variables != b.Dimension || !b.Chart.Space.Free() {
		w := b.newWitness(c, variables)
		b.witnesses, seen = append(b.witnesses, w), w.Observation
	}
	b.observations = append(b.observations, seen)
}

// Observe returns the state of each chain. The next step overwrites it.
func (b *Block) Observe() []Observation {
	for _, w := range b.witnesses {
		if w.derived.Rows() > 0 && w.derivedAt != b.Iteration {
			b.Chart.Density.(forward.Deriver).Derive(w.derived, w.parameters)
			w.derivedAt = b.Iteration
		}
	}
	return b.observations
}
