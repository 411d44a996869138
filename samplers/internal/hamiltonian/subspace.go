package hamiltonian

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

// In this file a row of a matrix is one draw, and its lanes are the coordinates.

// meanSquares returns that of each column.
func meanSquares(m *lanes.Mat) lanes.Vec {
	sums := lanes.NewVec(m.Width(), 0)
	for row := range m.Rows() {
		lanes.MulAdd(sums, m.Row(row), m.Row(row), sums)
	}
	lanes.Affine(sums, sums, 1/float64(m.Rows()), 0)
	return sums
}

// project returns the product of each row with each direction.
func project(m *lanes.Mat, directions linalg.Matrix) *lanes.Mat {
	// Whole vectors are faster, and the columns that they add are 0.
	width := (len(directions) + lanes.GroupSize - 1) / lanes.GroupSize * lanes.GroupSize
	columns, products := lanes.NewMat(m.Width(), width), lanes.NewMat(m.Rows(), width)
	for j, direction := range directions {
		columns.SetColumn(j, direction)
	}
	for row := 0; row < m.Rows() && width > 0; row++ {
		lanes.Combine(products.Row(row), columns, m.Row(row))
	}
	return products
}

// dominantDirections approximates up to count eigenvectors of AᵀA - BᵀB, those whose eigenvalues lie farthest
// from 0, by subspace iteration with a last step of Rayleigh and Ritz. The matrix b may be nil.
func dominantDirections(count int, a, b *lanes.Mat) linalg.Matrix {
	const iterations = 3
	var basis linalg.Matrix
	for j := range min(count, a.Rows()) {
		basis = append(basis, slices.Clone(a.Row(j*a.Rows()/min(count, a.Rows()))))
	}
	image := func() linalg.Matrix {
		products := gramTimes(a, basis)
		if b != nil {
			for j, product := range gramTimes(b, basis) {
				lanes.Sub(products[j], products[j], product)
			}
		}
		return products
	}
	basis = orthonormal(basis)
	for range iterations {
		basis = orthonormal(image())
	}
	reduced := linalg.Identity(len(basis))
	for j, product := range image() {
		for k := range j + 1 {
			reduced[j][k] = lanes.Dot(product, basis[k])
			reduced[k][j] = reduced[j][k]
		}
	}
	linalg.Diagonalise(reduced, basis)
	return basis
}

// gramTimes returns MᵀM·v for each of the vectors.
func gramTimes(m *lanes.Mat, vectors linalg.Matrix) (products linalg.Matrix) {
	along := project(m, vectors)
	for j := range vectors {
		products = append(products, lanes.NewVec(m.Width(), 0))
		lanes.Combine(products[j], m, along.Column(nil, j))
	}
	return products
}

// orthonormal is Gram and Schmidt's process, twice over for each vector. It drops those that add nothing.
func orthonormal(vectors linalg.Matrix) (basis linalg.Matrix) {
	const dependent = 1e-20
	for _, v := range vectors {
		before := lanes.Dot(v, v)
		for _, unit := range slices.Concat(basis, basis) {
			lanes.AddScaled(v, v, unit, -lanes.Dot(v, unit))
		}
		if square := lanes.Dot(v, v); square > dependent*before && usable(square) {
			lanes.Affine(v, v, 1/math.Sqrt(square), 0)
			basis = append(basis, v)
		}
	}
	return basis
}
