package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/roadrunner/roadrunner/lanes"
)

func tabulate(rows, columns int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

// somePoints returns the rows of x, w and y, and the same as a file.
func somePoints(n int) ([][]float64, string) {
	return table("x,w,y", n, func(r *rand.Rand, _ int) []float64 {
		return []float64{10 * r.Float64(), 1 + r.Float64(), r.NormFloat64()}
	})
}

const processLines = "parameters: {a: {}, l: {}, s: {}}\nlet: {K: 'add_diag(gp_exp_quad_cov(x, a, l), s * w)', L: cholesky_decompose(K), B: 'transpose([x, w * s])'}\n"

func TestMatrixFunctionsAgreeWithGonum(t *testing.T) {
	const a, l, s = 1.3, 0.8, 0.4
	for _, n := range []int{2, 3, 4, 9, 14} {
		data, csv := somePoints(n)
		r := func(i, j int) float64 { return math.Abs(data[i][0]-data[j][0]) / l }
		w := mat.NewDiagDense(n, tabulate(n, 1, func(i, _ int) float64 { return data[i][1] }).RawMatrix().Data)
		k := tabulate(n, n, func(i, j int) float64 { return a*a*math.Exp(-r(i, j)*r(i, j)/2) + s*w.At(i, j) })
		b := tabulate(n, 2, func(i, j int) float64 { return data[i][j] * math.Pow(s, float64(j)) })
		var factored mat.Cholesky
		var lower mat.TriDense
		factored.Factorize(mat.NewSymDense(n, k.RawMatrix().Data))
		factored.LTo(&lower)
		product := func(factors ...mat.Matrix) mat.Matrix {
			var m mat.Dense
			m.Product(factors...)
			return &m
		}
		for text, want := range map[string]mat.Matrix{
			"K": k, "L": &lower, "transpose(B)": b.T(), "K[2]": k.RowView(1), "B[1..length(x), 2]": b.ColView(1),
			"matmul(L, B)": product(&lower, b), "matmul(x, K)": product(k, b.ColView(0)), "matmul(L, x)": product(&lower, b.ColView(0)),
			"quad_form_diag(K, w)": product(w, k, w), "diag_pre_multiply(w, B)": product(w, b), "diag_matrix(diagonal(diag_matrix(w)))": w,
			"to_matrix(concat(x, w * s), length(x), 2)": b, "cholesky_decompose(matmul(L, transpose(L)))": &lower,
			"gp_exponential_cov(x, a, l)": tabulate(n, n, func(i, j int) float64 { return a * a * math.Exp(-r(i, j)) }),
			"gp_matern32_cov(x, a, l)": tabulate(n, n, func(i, j int) float64 {
				return a * a * (1 + math.Sqrt(3)*r(i, j)) * math.Exp(-math.Sqrt(3)*r(i, j))
			}),
			"gp_matern52_cov(x, x[:2], a, l)": tabulate(n, 2, func(i, j int) float64 {
				return a * a * (1 + math.Sqrt(5)*r(i, j) + 5*r(i, j)*r(i, j)/3) * math.Exp(-math.Sqrt(5)*r(i, j))
			}),
			"gp_exponential_cov([x, w], a, [l, s])": tabulate(n, n, func(i, j int) float64 {
				return a * a * math.Exp(-math.Hypot(r(i, j), (data[i][1]-data[j][1])/s))
			}),
		} {
			target := build(t, csv, processLines+fmt.Sprintf("derived: {m: '%s'}\ndensity: [a * l * s, 'sum(sin(m))']", text))
			if got := derive(t, target, []float64{a, l, s})[0]; !floats.EqualApprox(got, mat.DenseCopyOf(want).RawMatrix().Data, 1e-12) {
				t.Errorf("%s of %d rows is %v, want %v", text, n, got, mat.Formatted(want))
			}
			if n%5 == 4 {
				checkGradient(t, text, target, []float64{a, l, s}, 9)
			}
		}
	}
}

func TestAGaussianProcessAgreesWithGonum(t *testing.T) {
	point := []float64{1.3, 0.8, 0.4}
	for _, n := range []int{1, 7, 501} {
		data, csv := somePoints(n)
		y, mean, k := make([]float64, n), make([]float64, n), mat.NewSymDense(n, nil)
		for i, row := range data {
			y[i], mean[i] = row[2], point[0]*row[1]
			for j, other := range data {
				r := (row[0] - other[0]) / point[1]
				k.SetSym(i, j, point[0]*point[0]*math.Exp(-r*r/2))
			}
		}
		for i, row := range data {
			k.SetSym(i, i, k.At(i, i)+point[2]*row[1])
		}
		normal, _ := distmv.NewNormal(mean, k, nil)
		for _, law := range []string{"multi_normal(a * w, K)", "multi_normal_cholesky(a * w, L)"} {
			target := build(t, csv, processLines+fmt.Sprintf("density: ['y ~ %s']", law))
			if got, want := evaluate(open(t, target, 0, 1), point...), normal.LogProb(y); !near(got, want, 1e-11) {
				t.Errorf("%s of %d rows is %v, want %v", law, n, got, want)
			}
			if n < 10 {
				checkGradient(t, law, target, point, 4, 13)
			}
		}
	}
}

func TestAMatrixAndAListGiveTheSameNormalRowByRow(t *testing.T) {
	_, csv := somePoints(9)
	const model = "parameters: {R: {size: 2, correlation: true}, s: {size: 2}}\nlet: {c: 'R[1, 2] * s[1] * s[2]'}\ndensity: ['[x, y] ~ %s']"
	point := []float64{-0.4, 2, 0.7}
	want := evaluate(open(t, build(t, csv, fmt.Sprintf(model, "multi_normal([w, s[1]], [[s[1]^2, c], [c, s[2]^2]])")), 0, 1), point...)
	for _, law := range []string{"multi_normal([w, s[1]], quad_form_diag(R, s))", "multi_normal_cholesky([w, s[1]], diag_pre_multiply(s, cholesky_decompose(R)))"} {
		target := build(t, csv, fmt.Sprintf(model, law))
		if got := evaluate(open(t, target, 0, 1), point...); !near(got, want, 1e-13) {
			t.Errorf("%s is %v, want %v", law, got, want)
		}
		checkGradient(t, law, target, point, 4)
	}
}

func TestEntriesOfMatricesHaveTwoIndices(t *testing.T) {
	target := build(t, "", "parameters: {R: {size: 3, correlation: true}}\ndensity: [R ~ lkj_corr(2)]\nderived: {S: '2 * R[[3, 1]]', r: 'R[3,2] + R[1][2]'}")
	if got, want := strings.Join(target.Variables(), " "), "R[1,2] R[1,3] R[2,3] S[1,1] S[1,2] S[1,3] S[2,1] S[2,2] S[2,3] r"; got != want {
		t.Errorf("the variables are %s, want %s", got, want)
	}
	if got, want := derive(t, target, []float64{0.5, 0.25, 0.125})[0], []float64{0.5, 0.25, 2, 2, 1, 0.5, 0.625}; !slices.Equal(got, want) {
		t.Errorf("the derived variables are %v, want %v", got, want)
	}
	checkGradient(t, "lkj_corr", target, []float64{0.5, 0.25, 0.125}, 4)
}

func TestAMatrixWithNoFactorIsUndefinedAndExplained(t *testing.T) {
	_, csv := somePoints(6)
	for line, want := range map[string]string{
		"y ~ multi_normal(0, add_diag(gp_matern32_cov(x, 1, 1), 3 * a))": "must be positive definite",
		"1 * (cholesky_decompose([[1, 1], [1, 1 + a]])[1, 1] > 0)":       "must be positive definite",
		"[1, 2] ~ multi_normal(0, 2 * [[1, 0.5], [a / 2, 1]])":           "must be symmetric",
		"[1, 2] ~ multi_normal_cholesky(0, [[1, 1 - a], [0, 1]])":        "must be lower triangular",
		"[1, 2] ~ multi_normal_cholesky(0, [[1, 0], [0, a]])":            "must be positive on its diagonal",
		"y ~ multi_normal(0, add_diag(gp_exp_quad_cov(x, 1, a), 1))":     "must be above 0",
	} {
		d := open(t, build(t, csv, fmt.Sprintf("parameters: {a: {}}\ndensity: [a, %q]", line)), 0, 1)
		if bad, good := evaluate(d, -1), evaluate(d, 1); !math.IsNaN(bad) || math.IsNaN(good) {
			t.Errorf("%s is %v, and %v where it has a factor", line, bad, good)
		}
		if why := d.Explain(lanes.Repeat([]float64{-1}, 1), 0); !strings.Contains(why, want) {
			t.Errorf("%s is explained as: %s", line, why)
		}
	}
}

func TestWrongShapesAreRefused(t *testing.T) {
	_, csv := somePoints(6)
	for line, want := range map[string]string{
		"K * x":                                "`K` is a 6×6 matrix but `x` is a vector of 6",
		"B + transpose(B)":                     "is a 6×2 matrix but `transpose(B)` is a 2×6 matrix",
		"matmul(B, K)":                         "as many columns in the first as rows in the second",
		"cholesky_decompose(B)":                "must be a square matrix",
		"cholesky_decompose([[1, 2], [2, 1]])": "must be positive definite",
		"add_diag(K, [1, 2])":                  "a vector of 6",
		"K[7, 1]":                              "from 1 to 6",
		"B[1, 3]":                              "from 1 to 2",
		"x[1, 2]":                              "two indices need a matrix",
		"transpose([[1, 2], [3]])":             "a matrix is a list of rows",
		"y[2:] ~ multi_normal(0, K)":           "has 5 variables, but the covariance has 6 rows",
		"y ~ multi_normal([1, 2], K)":          "has 2 variables",
		"gp_exp_quad_cov(x, w, 1)":             "must be a single number",
		"gp_exp_quad_cov(1..3000, a, l)":       "past the limit",
		"a ~ lkj_corr(2)":                      "correlation: true",
	} {
		_, err := read(withData(t, csv), processLines+fmt.Sprintf("data: d.csv\ndensity: [a * l * s, %q]", line))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", line, err, want)
		}
	}
}
