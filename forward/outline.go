package forward

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/lanes"
)

// TrueValues is the `truth` setting of a model: values for some of its parameters.
type TrueValues = setting.Named[Vector]

// An Outline is all of a [Target] but its density, for one that the runner cannot look into.
type Outline struct {
	space   *Space
	truth   []float64
	seconds float64
}

// NewOutline checks the settings `parameters` and `truth`. One evaluation takes about so many seconds.
func NewOutline(parameters Parameters, truth TrueValues, seconds float64) (Outline, error) {
	space, err := NewSpace(parameters)
	if err != nil {
		return Outline{}, setting.At("parameters", err)
	}
	o := Outline{space, lanes.NewVec(len(space.names), math.NaN()), seconds}
	for _, given := range truth {
		if err := o.setTruth(given.Name, given.Value); err != nil {
			return Outline{}, setting.At("truth", setting.At(given.Name, err))
		}
	}
	return o, nil
}

func (o Outline) setTruth(name string, value Vector) error {
	rows, found := o.space.Find(name)
	if !found {
		var names []string
		for _, p := range o.space.parts {
			names = append(names, p.name)
		}
		return fmt.Errorf("is no parameter; %s", spelling.Hint(name, names))
	}
	values, err := value.Resolve(rows.End - rows.First)
	if err != nil {
		return err
	}
	if lower, upper := o.space.Bounds(rows.First); slices.Min(values) < lower || slices.Max(values) > upper {
		return fmt.Errorf("must lie within the parameter's bounds, %g and %g", lower, upper)
	}
	copy(o.truth[rows.First:], values)
	return nil
}

// Variables implements [Target].
func (o Outline) Variables() []string { return o.space.Names() }

// Space implements [Bounded].
func (o Outline) Space() *Space { return o.space }

// Seconds implements [Costly].
func (o Outline) Seconds() float64 { return o.seconds }

// Moments implements [Truth].
func (o Outline) Moments() (mean, variance []float64) {
	return o.truth, lanes.NewVec(len(o.truth), math.NaN())
}

// Finite reports whether a lane's point can be evaluated. One that is out of bounds cannot.
func Finite(point []float64) bool {
	return !slices.ContainsFunc(point, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) })
}
