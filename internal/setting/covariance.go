package setting

import (
	"fmt"
	"math"
)

// A Covariance is a covariance matrix as a user writes it, before its dimension
// is known: a multiple of I, a diagonal, or all its rows. The zero Covariance is
// one that was left out.
type Covariance struct {
	Diagonal Vector      `json:"diagonal,omitzero"`
	Rows     [][]float64 `json:"rows,omitempty"`
}

// Isotropic is the covariance variance·I.
func Isotropic(variance float64) Covariance { return Covariance{Diagonal: Fill(variance)} }

// Given reports whether the covariance was written at all.
func (c Covariance) Given() bool { return c.Diagonal.Given() || c.Rows != nil }

// asymmetry is how far mirrored entries may differ, as a correlation. A matrix
// that another program printed is often symmetric only to its last digits.
const asymmetry = 1e-8

// Resolve returns the rows of the symmetric d×d matrix. Whoever factors it
// finds out whether it is positive definite.
func (c Covariance) Resolve(d int) ([][]float64, error) {
	if c.Rows == nil {
		return diagonalMatrix(c.Diagonal, d)
	}
	if len(c.Rows) != d {
		return nil, fmt.Errorf("has %d rows, but the dimension is %d; give one row for each coordinate", len(c.Rows), d)
	}
	for i, row := range c.Rows {
		if len(row) != d {
			return nil, fmt.Errorf("row %d has length %d, but the dimension is %d; give a square matrix", i+1, len(row), d)
		}
		for j, below := range row[:i] {
			if above := c.Rows[j][i]; math.Abs(above-below) > asymmetry*math.Sqrt(row[i]*c.Rows[j][j]) {
				return nil, fmt.Errorf("is not symmetric: entry (%d,%d) is %g and entry (%d,%d) is %g; make them equal", j+1, i+1, above, i+1, j+1, below)
			}
		}
	}
	return c.Rows, nil
}

func diagonalMatrix(diagonal Vector, d int) ([][]float64, error) {
	variances, err := diagonal.Resolve(d)
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, d)
	for i, variance := range variances {
		rows[i] = make([]float64, d)
		rows[i][i] = variance
	}
	return rows, nil
}
