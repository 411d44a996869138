package formula

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

func TestMultiNormalOfAVector(t *testing.T) {
	d := open(t, build(t, "", "parameters: {v: {size: 3}, r: {}}\ndensity: ['v ~ multi_normal([1, r, 3], [[2, r, 0.3], [r, 1, -r / 2], [0.3, -0.5 * r, 3]])']"), 0, 1)
	oracle, _ := distmv.NewNormal([]float64{1, 0.6, 3}, mat.NewSymDense(3, []float64{2, 0.6, 0.3, 0.6, 1, -0.3, 0.3, -0.3, 3}), nil)
	if got, want := evaluate(d, 0.1, 0.2, -1, 0.6), oracle.LogProb([]float64{0.1, 0.2, -1}); !near(got, want, 1e-13) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := evaluate(d, 0.1, 0.2, -1, 1.5); !math.IsInf(got, -1) {
		t.Errorf("a covariance that is not positive definite gives %v", got)
	}
}

func logBivariate(x, y, meanX, meanY, varianceX, covariance, varianceY float64) float64 {
	oracle, _ := distmv.NewNormal([]float64{meanX, meanY}, mat.NewSymDense(2, []float64{varianceX, covariance, covariance, varianceY}), nil)
	return oracle.LogProb([]float64{x, y})
}

func TestHiddenMarkovModelFromAGivenStart(t *testing.T) {
	data, csv := someData(2)
	x := []float64{-1, 0.5, 2, 0.3, 0.8}
	moves, start, want := [2][2]float64{{0.7, 0.3}, {0, 1}}, [2]float64{0.8, 0.2}, 0.0
	for path := range 4 {
		first, second := path/2, path%2
		want += start[first] * moves[first][second] * math.Exp(logNormal(data[0][colY], x[first], 1)+logNormal(data[1][colY], x[second], 1))
	}
	model := fmt.Sprintf("%sdensity: [%q]", someParameters, "y ~ hmm_from([s, 1 - s], [[1 - p, p], [0, 1]], normal(v[1], 1), normal(v[2], 1))")
	if got := evaluate(open(t, build(t, csv, model), 0, 1), x...); !near(got, math.Log(want), 1e-13) {
		t.Errorf("got %v, want %v", got, math.Log(want))
	}
}
