package forward

import (
	"errors"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A correlation matrix takes a row of a point for each pair of its variables: R[1,2], R[1,3], R[2,3], R[1,4], ...

// mostCorrelated bounds the rows of a correlation matrix, whose entries are named before they are counted.
const mostCorrelated = 1000

func (p Parameter) correlationPart(name string) (part, error) {
	q := part{name: name, lower: -1, upper: 1, correlated: p.Size}
	switch {
	case p.Size < 2 || p.Size > mostCorrelated:
		return part{}, fmt.Errorf("needs a size from 2 to %d to be a correlation matrix, which is the number of its rows; add, say, `size: 2`", mostCorrelated)
	case p.Lower != nil || p.Upper != nil || p.Ordered || p.Simplex:
		return part{}, errors.New("is a correlation matrix, whose entries lie between -1 and 1; leave out lower, upper, ordered and simplex")
	}
	return q, nil
}

// pairNames names the rows of a correlation matrix, and none of any other parameter.
func (p part) pairNames() (names []string) {
	for j := range p.correlated {
		for i := range j {
			names = append(names, fmt.Sprintf("%s[%d,%d]", p.name, i+1, j+1))
		}
	}
	return names
}

// squares returns so many matrices of scratch for a correlation matrix's kernels.
func (p part) squares(count, width int) *lanes.Mat {
	return lanes.NewMat(count*p.correlated*p.correlated, width)
}

// unconstrainCorrelation sets u from the entries x, and logJacobian to -Inf where they are not positive definite.
func (p part) unconstrainCorrelation(u *lanes.Mat, logJacobian lanes.Vec, x *lanes.Mat) {
	kernel.UnconstrainCorrelation(u, logJacobian, x, p.squares(1, x.Width()), p.correlated)
}

// checkCorrelation returns an error if the parameter is a correlation matrix that is not positive definite at point.
func (p part) checkCorrelation(point []float64) error {
	if p.correlated == 0 {
		return nil
	}
	x, logJacobian := lanes.Vec(point[p.rows.First:p.rows.End]).Fold(1), lanes.Vec{0}
	if p.unconstrainCorrelation(x.Clone(), logJacobian, x); math.IsInf(logJacobian[0], -1) {
		return fmt.Errorf("the entries of %s make no correlation matrix, which must be positive definite", p.name)
	}
	return nil
}
