package forward

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/lanes"
)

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
	point, err := space.TruePoint(truth)
	return Outline{space, point, seconds}, err
}

// TruePoint checks the setting `truth`, and returns its point, with NaN for the parameters that it
// leaves out. It passes over the names in others, which the model has besides its parameters.
func (s *Space) TruePoint(truth TrueValues, others ...string) ([]float64, error) {
	point := lanes.NewVec(len(s.names), math.NaN())
	for _, given := range truth {
		var err error
		if rows, found := s.Find(given.Name); found {
			err = s.setTruth(point, rows, given.Value)
		} else if !slices.Contains(others, given.Name) {
			for _, p := range s.parts {
				others = append(others, p.name)
			}
			err = fmt.Errorf("is no parameter or derived variable; %s", spelling.Hint(given.Name, others))
		}
		if err != nil {
			return nil, setting.At("truth", setting.At(given.Name, err))
		}
	}
	return point, nil
}

func (s *Space) setTruth(point []float64, rows Rows, value Vector) error {
	values, err := value.Resolve(rows.End - rows.First)
	if err != nil {
		return err
	}
	if lower, upper := s.Bounds(rows.First); slices.Min(values) < lower || slices.Max(values) > upper {
		return fmt.Errorf("must lie within the parameter's bounds, %g and %g", lower, upper)
	}
	copy(point[rows.First:], values)
	return s.parts[slices.IndexFunc(s.parts, func(p part) bool { return p.rows == rows })].checkCorrelation(point)
}

// Variables implements [Target].
func (o Outline) Variables() []string { return o.space.Names() }

// Space implements [Bounded].
func (o Outline) Space() *Space { return o.space }

// Traits implements [Described].
func (o Outline) Traits() Traits { return Traits{Seconds: o.seconds, Stateless: true} }

// Moments implements [Truth].
func (o Outline) Moments() (mean, variance []float64) {
	return o.truth, lanes.NewVec(len(o.truth), math.NaN())
}

// Finite reports whether a lane's point can be evaluated. One that is out of bounds cannot.
func Finite(point []float64) bool {
	return !slices.ContainsFunc(point, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) })
}
