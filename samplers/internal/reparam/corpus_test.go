package reparam

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

func corpusColumn(t *testing.T, posterior, name string) []float64 {
	t.Helper()
	table, err := datafile.Read(filepath.Join(testenv.Root(), "bench", "corpus", "tuned", posterior+".csv"), datafile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	column, err := table.Column(name)
	if err != nil {
		t.Fatal(err)
	}
	numbers, err := column.Numbers()
	if err != nil {
		t.Fatal(err)
	}
	return numbers
}

// wantTwoScales searches as four chains of 10,000 steps do, with several seeds.
func wantTwoScales(t *testing.T, seeds uint64, d int, logDensity func([]float64) float64) {
	t.Helper()
	for seed := range seeds {
		s := modes.Search{LogDensity: logDensity, Budget: 40_000, Random: lanes.Replicates{Seed: seed, Count: 1}.Streams("search", 0)}
		random, starts := rand.New(rand.NewPCG(seed, 1)), make([]modes.Point, 4)
		for i := range starts {
			starts[i] = s.PointAt(normalDraw(random, d))
		}
		found := s.From(starts)
		s.Budget += s.Budget * d / 8
		if m := Find(&s, found); m == nil || len(m.splines) != 2 {
			t.Errorf("seed %d: got no map with two scale parameters", seed)
		}
	}
}

// Without their jitter, the climbs end where the levels follow the data, or stay flat.
func TestBothScalesOfALocalLevelAreFound(t *testing.T) {
	y := corpusColumn(t, "local-level", "y")
	n := float64(len(y))
	wantTwoScales(t, 6, 2+len(y), func(x []float64) float64 {
		tau, sigma, levels := math.Exp(x[0]), math.Exp(x[1]), x[2:]
		var steps, errors float64
		for i, level := range levels {
			step := level - levels[max(i-1, 0)]
			steps, errors = steps+step*step, errors+(y[i]-level)*(y[i]-level)
		}
		prior := x[0] + x[1] - (tau*tau+sigma*sigma)/8 - levels[0]*levels[0]/200
		return prior - (n-1)*x[0] - n*x[1] - (steps/(tau*tau)+errors/(sigma*sigma))/2
	})
}

// The rates are each so skewed that the two shapes stay only for being prominent.
func TestBothShapesOfABetaPriorAreFound(t *testing.T) {
	n, y := corpusColumn(t, "rat-tumours", "n"), corpusColumn(t, "rat-tumours", "y")
	lgamma := func(x float64) float64 { value, _ := math.Lgamma(x); return value }
	wantTwoScales(t, 1, 2+len(y), func(x []float64) float64 {
		a, b := math.Exp(x[0]), math.Exp(x[1])
		sum := x[0] + x[1] - 2.5*math.Log(a+b) + float64(len(y))*(lgamma(a+b)-lgamma(a)-lgamma(b))
		for i, logit := range x[2:] {
			sum += (a+y[i])*logit - (a+b+n[i])*math.Log1p(math.Exp(logit))
		}
		return sum
	})
}
