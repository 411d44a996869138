package forward

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Shape is where a distribution lies and how it spreads.
type Shape struct {
	Mean        Vector     `json:"mean,omitzero" help:"The mean; 0 if left out."`
	Covariance  Covariance `json:"covariance,omitzero" help:"The covariance; I if left out."`
	Correlation float64    `json:"correlation,omitempty" min:"-1" max:"1" help:"With a diagonal covariance, gives variables i and j the correlation of this to the power |i - j|."`
}

// set makes normal k the one that s describes.
func (s Shape) set(normals *lanes.Normals, k int) error {
	if !s.Mean.Given() {
		s.Mean = setting.Fill(0)
	}
	if !s.Covariance.Given() {
		s.Covariance = setting.Isotropic(1)
	}
	if s.Correlation != 0 {
		if s.Covariance.Rows != nil {
			return setting.At("correlation", errors.New("cannot go with a full covariance matrix; give only its diagonal, or leave this out"))
		}
		rows, err := s.Covariance.Resolve(normals.Dimension)
		if err != nil {
			return setting.At("covariance", err)
		}
		s.Covariance = Covariance{Rows: correlate(rows, s.Correlation)}
	}
	return cmp.Or(setting.At("mean", SetMean(normals, k, s.Mean)), setting.At("covariance", SetCovariance(normals, k, s.Covariance)))
}

// correlate fills in a diagonal matrix with the correlations ρ^|i-j|.
func correlate(rows [][]float64, rho float64) [][]float64 {
	for i, row := range rows {
		correlation := 1.0
		for j := i + 1; j < len(rows); j++ {
			correlation *= rho
			row[j] = correlation * math.Sqrt(row[i]*rows[j][j])
			rows[j][i] = row[j]
		}
	}
	return rows
}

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
