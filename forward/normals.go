package forward

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Vector is a setting that a user writes as a list, as one number for every
// coordinate, or as pad([...]).
type Vector = setting.Vector

// A Covariance is a setting that a user writes as a matrix, as its diagonal, or as a multiple of I.
type Covariance = setting.Covariance

// SetMean gives normal k the same mean in every lane.
func SetMean(normals *lanes.Normals, k int, mean Vector) error {
	values, err := mean.Resolve(normals.Dimension)
	if err == nil {
		copy(normals.Mean(k).Flat(), lanes.Repeat(values, normals.Width()).Flat())
	}
	return err
}

// SetCovariance gives normal k the same covariance in every lane.
func SetCovariance(normals *lanes.Normals, k int, covariance Covariance) error {
	rows, err := covariance.Resolve(normals.Dimension)
	if err != nil {
		return err
	}
	// Factoring costs d³, so one lane does it for all.
	one := lanes.NewNormals(1, normals.Dimension, 1)
	if err := one.SetCovariance(0, lanes.Repeat(slices.Concat(rows...), 1)); err != nil {
		return err
	}
	normals.ShareCovariance(k, one)
	return nil
}

// A DensityFunc is a [Density] that cannot fail.
type DensityFunc func(dst lanes.Vec, x *lanes.Mat)

// Evaluate implements [Density].
func (f DensityFunc) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	f(dst, x)
	return nil
}
