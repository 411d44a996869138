//lanes:public

package description

import "math"

// Banana sets dst to constant - ½ (x₁²/variance + (x₂ + b·(x₁² - variance))² + x₃² + ...).
func Banana(dst *Lane, x []Lane, b, variance, constant float64) {
	square := x[0] * x[0]
	straightened := math.FMA(b, square-variance, x[1])
	sum := math.FMA(straightened, straightened, square*(1/variance)) + dot(x[2:], x[2:])
	*dst = math.FMA(-0.5, sum, constant)
}

// Funnel sets dst to constant - ½ (x₁²/variance + (d-1)·x₁ + (x₂² + x₃² + ...)/exp x₁).
func Funnel(dst *Lane, x []Lane, variance, constant float64) {
	neck := x[0]
	sum := math.FMA(dot(x[1:], x[1:]), exp(-neck), neck*math.FMA(neck, 1/variance, float64(len(x)-1)))
	*dst = math.FMA(-0.5, sum, constant)
}

// StudentT sets dst to constant - ½ (df + d)·ln(1 + Q/df), where Q is the squared
// Mahalanobis distance from x to a normal that all lanes share.
func StudentT(dst *Lane, x, scratch []Lane, normal []float64, df, constant float64) {
	need(normal, NormalRows(len(x)))
	need(scratch, len(x))
	q := distance(x, normal[MeanRow:], normal, scratch, 1)
	*dst = math.FMA(-0.5*(df+float64(len(x))), log(math.FMA(q, 1/df, 1)), constant)
}
