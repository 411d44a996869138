package forward

import (
	"cmp"
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Func is a [Model] whose density is a plain Go function. A model with
// settings of its own can fill one in, and return its Target.
type Func struct {
	// LogDensity gets a point with the parameters in order, and only one within
	// their bounds. Several goroutines call it at once, and it must not keep x.
	LogDensity func(x []float64) float64 `json:"-"`
	Parameters Parameters                `json:"-"`

	Truth   TrueValues `json:"truth,omitempty" help:"The true values of parameters."`
	Seconds float64    `json:"seconds,omitempty" min:"0" max:"1e6" help:"About how long one evaluation takes, which sizes the shards; a microsecond if left out."`
}

// RegisterFunc adds a kind of model with the variables x1, x2, ... and no bounds.
func RegisterFunc(kind, summary string, dimension int, logDensity func(x []float64) float64) {
	var parameters Parameters
	for _, name := range numbered(dimension) {
		parameters.Add(name)
	}
	Register(kind, summary, func() Model { return &Func{LogDensity: logDensity, Parameters: parameters} })
}

// Target implements [Model].
func (f Func) Target() (Target, error) {
	outline, err := NewOutline(f.Parameters, f.Truth, cmp.Or(f.Seconds, 1e-6))
	return funcTarget{outline, f.LogDensity}, err
}

type funcTarget struct {
	Outline
	logDensity func([]float64) float64
}

func (t funcTarget) Open(lanes.Replicates) (Density, error) {
	var point []float64
	return DensityFunc(func(dst lanes.Vec, x *lanes.Mat) {
		for lane := range dst {
			if point = x.Column(point[:0], lane); Finite(point) {
				dst[lane] = t.logDensity(point)
			} else {
				dst[lane] = math.Inf(-1)
			}
		}
	}), nil
}
