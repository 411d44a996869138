package forward

// Traits are plain facts about a target, from which a run is planned. They come from
// its settings and never from a clock, since they can change results. The zero value
// describes a cheap target about which nothing more is known.
type Traits struct {
	// Seconds estimates the CPU time of one evaluation in one lane.
	Seconds float64
	// Bytes estimates the memory of the target, without what all the cases share,
	// and LaneBytes that of its density in each lane.
	Bytes, LaneBytes float64
	// GradientLaneBytes is what a lane holds more once it is asked for gradients.
	GradientLaneBytes float64

	// Gradient is set if its density is [Differentiable].
	Gradient bool
	// Jumps is set if the density is known to jump as a parameter moves, which a gradient does not show.
	Jumps bool
	// Multimodal is set if it is known to mix distributions of its parameters, as a spike-and-slab prior does.
	Multimodal bool

	// Noisy is set if the density may be a random estimate. A chain keeps the value
	// at its state until it moves: evaluating it again would change the target.
	Noisy bool
	// Stateless is set if the density remembers nothing between evaluations. Chains on a
	// density that does can be resumed only if it is a state.Value.
	Stateless bool
	// Vectorised is set if kernels alone evaluate it, so that an evaluation which nobody
	// asked for, in a spare lane or far out in a tail, is cheap and cannot fail.
	Vectorised bool
	// Uneven is set if an evaluation can cost many times more at a point that the prior rules
	// out, as an ODE's does where its rates are huge. A search keeps away from such points.
	Uneven bool
	// Varying is set if it may differ between replicates, as when each draws its own
	// data. Their estimates are then not meant to agree.
	Varying bool
	// Outside is set if another process evaluates it, which spends neither time
	// nor noise on a lane whose point is NaN.
	Outside bool
	// Volatile is set if it may change while its settings and files stay the same.
	// Its results are then reused only to resume an unfinished run.
	Volatile bool
}

// Described is a [Target] that tells its traits. A [Model] tells those that a plan needs
// before it builds the target: Volatile, Outside, and Bytes if the settings show them.
type Described interface {
	Traits() Traits
}

// TraitsOf returns the traits of a target or a model.
func TraitsOf[T any](subject T) Traits {
	if described, ok := any(subject).(Described); ok {
		return described.Traits()
	}
	return Traits{}
}

// inKernels are the traits of a target that is nothing but kernels.
var inKernels = Traits{Gradient: true, Stateless: true, Vectorised: true}
