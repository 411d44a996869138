package hamiltonian

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/state"
)

// A Shape is what has been learnt of a target's covariance. Its slices never change, so lanes may share them.
type Shape struct {
	// Scales holds a standard deviation for each coordinate.
	Scales []float64
	// Directions are orthonormal. Divided by the scales, the target has these Variances along them.
	Directions linalg.Matrix
	Variances  []float64
	// Widest is the largest variance that is left in any direction, once the shape is taken out.
	Widest float64
}

// Code implements [state.Value].
func (s *Shape) Code(c *state.Coder) {
	c.Slices(&s.Scales, &s.Variances)
	state.List(c, &s.Directions, func(direction *[]float64, c *state.Coder) { c.Slices(direction) })
	c.Floats(&s.Widest)
}

// A Kind is a way to learn a shape.
type Kind string

// The kinds of shape.
const (
	// Unit learns no scales.
	Unit Kind = "unit"
	// Variance takes the variances of the draws, as Stan does.
	Variance Kind = "variance"
	// Diagonal takes √(variance of the draws / variance of their gradients), which
	// brings the target nearest to a standard normal in Fisher divergence.
	Diagonal Kind = "diagonal"
	// LowRank does so too along the directions in which those two variances then differ most.
	LowRank Kind = "low_rank"
)

// First returns the shape to start from, at a point with this gradient. If the gradients
// will be learnt from, a steep coordinate starts narrow.
func (k Kind) First(gradient []float64) Shape {
	s := Shape{Scales: lanes.NewVec(len(gradient), 1), Widest: 1}
	for i := 0; i < len(gradient) && (k == Diagonal || k == LowRank); i++ {
		s.Scales[i] = 1 / math.Sqrt(max(math.Abs(gradient[i]), 1))
	}
	return s
}

const (
	// mostRank bounds the directions of a shape, and so the cost of a step.
	mostRank = 16
	// A direction pays if its variance is off by this factor.
	worthwhile = 2
	// Directions are learnt from no fewer draws than this.
	fewestDraws = 40
)

// Learn returns the shape of the windows' draws, and empties the windows. A coordinate that
// they tell nothing about keeps its scale from before.
func (k Kind) Learn(before Shape, windows []*Window) Shape {
	x, g := pool(windows, len(before.Scales))
	s := Shape{Scales: k.scales(before.Scales, x, g)}
	for row := range x.Rows() {
		lanes.Div(x.Row(row), x.Row(row), s.Scales)
		lanes.Mul(g.Row(row), g.Row(row), s.Scales)
	}
	if k == LowRank && x.Rows() >= fewestDraws {
		s.learnDirections(x, g)
	}
	s.Widest = widest(x)
	return s
}

func (k Kind) scales(before []float64, x, g *lanes.Mat) []float64 {
	// Stan shrinks the variances, as if there were so many more draws with so small a one.
	const priorDraws, priorVariance = 5, 1e-3
	scales, ofGradients, n := slices.Clone(before), meanSquares(g), float64(x.Rows())
	for i, variance := range meanSquares(x) {
		switch {
		case k == Unit:
			continue
		case k == Variance:
			variance = math.FMA(n, variance, priorDraws*priorVariance) / (n + priorDraws)
		case ofGradients[i] > 0:
			variance = math.Sqrt(variance / ofGradients[i])
		}
		if usable(variance) {
			scales[i] = math.Sqrt(variance)
		}
	}
	return scales
}

func usable(variance float64) bool { return variance > 0 && variance <= math.MaxFloat64 }

// learnDirections takes scaled draws and gradients, and whitens the draws. In a standard normal the
// two have the same covariance, draw by draw, so their difference has little noise.
func (s *Shape) learnDirections(x, g *lanes.Mat) {
	trainX, testX := holdOut(x)
	trainG, testG := holdOut(g)
	candidates := dominantDirections(mostRank, trainX, trainG)
	ofDraws, ofGradients := meanSquares(project(testX, candidates)), meanSquares(project(testG, candidates))
	for j, direction := range candidates {
		if variance := math.Sqrt(ofDraws[j] / ofGradients[j]); usable(variance) && max(variance, 1/variance) > worthwhile {
			s.Directions, s.Variances = append(s.Directions, direction), append(s.Variances, variance)
		}
	}
	along := project(x, s.Directions)
	for row := range x.Rows() {
		for j, direction := range s.Directions {
			lanes.AddScaled(x.Row(row), x.Row(row), direction, along.Row(row)[j]*(1/math.Sqrt(s.Variances[j])-1))
		}
	}
}

// widest returns the largest variance of the draws, along a coordinate or a principal axis.
func widest(x *lanes.Mat) float64 {
	const axes = 4
	variances := meanSquares(x)
	if x.Rows() >= fewestDraws {
		train, test := holdOut(x)
		variances = append(variances, meanSquares(project(test, dominantDirections(axes, train, nil)))...)
	}
	if variance := slices.Max(variances); usable(variance) {
		return variance
	}
	return 1
}

// holdOut sets the last rows aside. Measured on the draws that it was fitted to, a direction
// of mere noise would seem wide.
func holdOut(m *lanes.Mat) (train, test *lanes.Mat) {
	split := m.Rows() * 3 / 4
	return m.Slice(0, split), m.Slice(split, m.Rows())
}
