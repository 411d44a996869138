// Package forward holds the targets: the densities that chains move over.
package forward

import (
	"strconv"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Model is the settings of one kind of target.
type Model interface {
	// Target checks the settings and builds the target.
	Target() (Target, error)
}

// Reading is a model that reads files. Their contents are part of its results' cache keys.
type Reading interface {
	Files() []setting.File
}

// Register adds a kind of model. The function defaults returns a pointer to fresh settings.
func Register(kind, summary string, defaults func() Model) {
	setting.Register(kind, summary, defaults)
}

// A Target is a density. It does not change, so many blocks may share it.
type Target interface {
	// Variables names what is recorded of a state: the rows of a point, then any derived variables.
	Variables() []string
	// Open returns the density for a block with one lane for each replicate.
	Open(replicates lanes.Replicates) (Density, error)
}

// A Density evaluates a target on one block of lanes. If it holds more than
// memory, it is also an io.Closer. If it has state, such as noise, it is a state.Value.
type Density interface {
	// Evaluate puts the log density of each lane's point x in dst. A point that is
	// out of bounds arrives as NaN, and its result is ignored.
	Evaluate(dst lanes.Vec, x *lanes.Mat) error
}

// A DensityFunc is a [Density] that cannot fail.
type DensityFunc func(dst lanes.Vec, x *lanes.Mat)

// Evaluate implements [Density].
func (f DensityFunc) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	f(dst, x)
	return nil
}

// A Deriver is the density of a [Bounded] target that has derived variables.
type Deriver interface {
	// Derive puts the derived variables of each lane's point x in dst.
	Derive(dst, x *lanes.Mat) error
}

// Extensible is a density that can keep the mass which lies closer to a bound than a double can hold.
type Extensible interface {
	// Extended returns the same density for points with more rows: the parameters, which may have rounded onto
	// their bounds, and then their coordinates in [Space.Unconstrained]. It returns nil if those would not help.
	Extended() Density
}

// An Explainer is a density that can say why it is not finite.
type Explainer interface {
	// Explain names the part of the density that is not finite at one lane's point x.
	Explain(x *lanes.Mat, lane int) string
}

// Truth is a target whose moments are known.
type Truth interface {
	// Moments returns each variable's mean and variance, NaN where there is none.
	Moments() (mean, variance []float64)
}

// DrawnTruth is a target whose replicates each have a truth of their own, drawn from the prior.
type DrawnTruth interface {
	// TrueValues returns each variable's true value in the replicate of a single lane, NaN where there is none.
	TrueValues(replicate lanes.Replicates) ([]float64, error)
}

// Exact is a target that gives independent draws.
type Exact interface {
	// Draw puts an independent draw in each lane of x.
	Draw(x *lanes.Mat, random *lanes.Streams)
}

// Regional is a target whose space falls into true regions.
type Regional interface {
	// Weights returns the weight of each region's component, or nil if there
	// are no regions to tell apart: one component, or two that coincide.
	Weights() []float64
	// Probabilities returns the mass in each region, which differs from its weight where components overlap.
	Probabilities() []float64
	// Classify puts the true region of each lane's point x in dst. It overwrites
	// scratch, which has the shape of x.
	Classify(dst lanes.Vec, x, scratch *lanes.Mat)
}

// Marginal is a target that knows the density of a variable on its own.
type Marginal interface {
	// MarginalDensity returns the density of the variable with that index at x, or NaN if it is not known.
	MarginalDensity(variable int, x float64) float64
}

// Cumulative is a target that knows the distribution function of each variable on its own.
type Cumulative interface {
	// MarginalCDF returns the probability that the variable with that index is at most x.
	MarginalCDF(variable int, x float64) float64
}

// numbered returns the names x1, x2, ... of a built-in target's variables.
func numbered(d int) []string {
	names := make([]string, d)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}
