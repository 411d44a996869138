package lanes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestWordsAreSFC64(t *testing.T) {
	// NumPy's SFC64 gives this as its 1000th word from the state (1, 2, 3, 4).
	const want = 17788714317683762265
	state, words := NewMat(4, 1), NewMat(1000, 1)
	for i := range state.data {
		state.data[i] = math.Float64frombits(uint64(i + 1))
	}
	randomWords(words, state)
	if got := math.Float64bits(words.data[999]); got != want {
		t.Errorf("got %d, want %d", got, uint64(want))
	}
}

func TestNormalsAreBoxMullerOfTheirWord(t *testing.T) {
	words := NewMat(pickSize(100_000), 1)
	randomWords(words, Replicates{Count: 1}.Streams("test", 0).state)
	words.data[0], words.data[1] = 0, math.Float64frombits(math.MaxUint64)
	x, y := words.Clone().data, NewVec(words.rows, 0)
	surprisals(y, x)
	toNormals(x, y)
	for i, stored := range words.data {
		w := math.Float64bits(stored)
		u := (float64(w<<1>>12) + 0.5) / (1 << 52)
		sin, cos := math.Sincos(math.Pi * ((float64(w<<40>>41)+0.5)/(1<<23) - 0.5))
		// The squared radius is -2 ln u, so an error of 2ε in it is an error of ε in probability.
		square := x[i]*x[i] + y[i]*y[i]
		radius := math.Sqrt(square) * (1 - 2*float64(w>>63))
		if !(math.Abs(square+2*math.Log(u)) < 1.2e-7*(1+square) && math.Hypot(x[i]/radius-cos, y[i]/radius-sin) < 5e-8) {
			t.Fatalf("word %#x gives (%v, %v), want the square %v in the direction ±(%v, %v)", w, x[i], y[i], -2*math.Log(u), cos, sin)
		}
	}
}

// tailFit returns the p-value of a chi-square test of 2²⁶ draws, in bins of
// width ½ out to ±5, after each has passed through change.
func tailFit(change func(float64) float64) float64 {
	const reach, rounds = 10, 1 << 12
	var counts [2*reach + 2]float64
	random, z := Replicates{Seed: 5, Count: 64}.Streams("test", 0), NewMat(256, 64)
	for range rounds {
		random.Normals(z)
		for _, x := range z.data {
			counts[min(max(int(2*change(x)+reach+1), 0), 2*reach+1)]++
		}
	}
	expected, below := make([]float64, len(counts)), 0.0
	for i := range counts {
		upTo := distuv.UnitNormal.CDF(float64(i-reach) / 2)
		if i == len(counts)-1 {
			upTo = 1
		}
		expected[i], below = (upTo-below)*float64(rounds*len(z.data)), upTo
	}
	return distuv.ChiSquared{K: float64(len(counts) - 1)}.Survival(stat.ChiSquare(counts[:], expected))
}

func TestNormalsHaveNormalTails(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 67 million draws")
	}
	if p := tailFit(func(x float64) float64 { return x }); p < 1e-4 {
		t.Errorf("p = %g", p)
	}
	clipped := func(x float64) float64 { return min(x, 4.4) }
	if p := tailFit(clipped); p > 1e-4 {
		t.Errorf("normals clipped at 4.4 pass with p = %g", p)
	}
}

// dependence returns the largest z-score of the correlation between any two of the
// series, or their squares, at lags 0 to 2, and of each with itself at lags 1 to 17.
func dependence(series [][]float64) (worst float64) {
	for _, x := range series {
		squares := make(Vec, len(x))
		Mul(squares, x, x)
		series = append(series, squares)
	}
	half := len(series) / 2
	for i, x := range series {
		for j, y := range series {
			first, end := 0, 3
			if i%half == j%half {
				first, end = 1, 18
			}
			for lag := first; lag < end; lag++ {
				worst = max(worst, math.Abs(stat.Correlation(x[lag:], y[:len(y)-lag], nil))*math.Sqrt(float64(len(x))))
			}
		}
	}
	return worst
}

func TestStreamsAtNeighbouringAddressesAreIndependent(t *testing.T) {
	normals := func(r Replicates, purpose string, chain int) []float64 {
		r.Count = 1
		z := NewMat(pickSize(50_000), 1)
		r.Streams(purpose, chain).Normals(z)
		return z.data
	}
	series := [][]float64{
		normals(Replicates{}, "chain", 0),
		normals(Replicates{Seed: 1}, "chain", 0),
		normals(Replicates{First: 1}, "chain", 0),
		normals(Replicates{Case: "d=2"}, "chain", 0),
		normals(Replicates{}, "noise", 0),
		normals(Replicates{}, "chain", 1),
	}
	const limit = 5.5
	if z := dependence(series); z > limit {
		t.Errorf("z = %.1f", z)
	}
	overlapping := [][]float64{series[0][2:], series[0][:len(series[0])-2]}
	if z := dependence(overlapping); z < limit {
		t.Errorf("a stream and its own shift pass with z = %.1f", z)
	}
}

func TestAStreamDoesNotDependOnItsBlock(t *testing.T) {
	draw := func(first, count, lane int) []float64 {
		random, z, u := Replicates{Seed: 9, First: first, Count: count}.Streams("chain", 2), NewMat(5, count), NewMat(2, count)
		var all []float64
		for range 20 {
			random.Normals(z)
			random.Uniforms(u)
			all = u.Column(z.Column(all, lane), lane)
		}
		return all
	}
	want := draw(40, 1, 0)
	OnEveryPath(t, func(t *testing.T) {
		if !slices.Equal(draw(0, 64, 40), want) || !slices.Equal(draw(30, 11, 10), want) {
			t.Error("replicate 40 draws differently in another block")
		}
	})
}

func TestUniformsStayInsideTheUnitInterval(t *testing.T) {
	u := Vec{0, math.Float64frombits(math.MaxUint64), math.Float64frombits(1 << 63)}
	if toUniform(u); !slices.Equal(u, Vec{0x1p-53, 1 - 0x1p-53, 0.5 + 0x1p-53}) {
		t.Errorf("got %v", u)
	}
}

func TestCount(t *testing.T) {
	for _, n := range []int{0, 1, 31, 32, 100, 1001} {
		v := NewVec(n, 0)
		for i := range v {
			v[i] = float64(i % 3)
		}
		if got, want := Count(v, 0), (n+2)/3; got != want {
			t.Errorf("of %d lanes: got %d, want %d", n, got, want)
		}
	}
}
