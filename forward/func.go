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
	// Gradient, if set, puts the gradient of the log density at x in dst. It is called as LogDensity is.
	Gradient   func(dst, x []float64) `json:"-"`
	Parameters Parameters             `json:"-"`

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
	return funcTarget{outline, f.LogDensity, f.Gradient}, err
}

type funcTarget struct {
	Outline
	logDensity func([]float64) float64
	gradient   func(dst, x []float64)
}

func (t funcTarget) Traits() Traits {
	traits := t.Outline.Traits()
	traits.Gradient = t.gradient != nil
	return traits
}

func (t funcTarget) Open(lanes.Replicates) (Density, error) {
	point, gradient := make([]float64, 0, len(t.space.names)), make([]float64, len(t.space.names))
	return smooth{
		func(dst lanes.Vec, x *lanes.Mat) {
			for lane := range dst {
				if point = x.Column(point[:0], lane); Finite(point) {
					dst[lane] = t.logDensity(point)
				} else {
					dst[lane] = math.Inf(-1)
				}
			}
		},
		func(dst, x *lanes.Mat) {
			for lane := range x.Width() {
				clear(gradient)
				if point = x.Column(point[:0], lane); Finite(point) {
					t.gradient(gradient, point)
				}
				dst.SetColumn(lane, gradient)
			}
		},
	}, nil
}
