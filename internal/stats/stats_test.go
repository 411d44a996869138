package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

var nan = math.NaN()

func normals(r *rand.Rand, n int, mean, sd float64) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = mean + sd*r.NormFloat64()
	}
	return xs
}

func TestAverageMatchesGonumFarFromZero(t *testing.T) {
	xs := normals(rand.New(rand.NewPCG(1, 1)), 500, 1e8, 3)
	mean, sd := stat.MeanStdDev(xs, nil)
	got := Average(append(xs, nan))
	if got.Count != 500 || !scalar.EqualWithinRel(got.Mean, mean, 1e-14) ||
		!scalar.EqualWithinRel(got.SD, sd, 1e-8) || !scalar.EqualWithinRel(got.MCSE, stat.StdErr(sd, 500), 1e-8) {
		t.Errorf("got %+v, want mean %v and sd %v", got, mean, sd)
	}
}

func TestMergeEqualsAddingAll(t *testing.T) {
	xs := normals(rand.New(rand.NewPCG(2, 2)), 100, 5, 2)
	var halves [2]Moments
	for i, x := range xs {
		halves[min(i/30, 1)].Add(x)
	}
	halves[0].Merge(halves[1])
	if want := stat.Variance(xs, nil); !scalar.EqualWithinRel(halves[0].Variance(), want, 1e-12) {
		t.Errorf("variance %v, want %v", halves[0].Variance(), want)
	}
}

func TestTooFewValuesAreUndefined(t *testing.T) {
	if got := Average([]float64{nan}); got.Count != 0 || !math.IsNaN(got.Mean) {
		t.Errorf("no values gave %+v", got)
	}
	if got := Average([]float64{3}); got.Mean != 3 || !math.IsNaN(got.SD) || !math.IsNaN(got.MCSE) {
		t.Errorf("one value gave %+v", got)
	}
	if got := Sort([]float64{nan}).Quantile(0.5); !math.IsNaN(got) {
		t.Errorf("median of nothing is %v", got)
	}
}

func TestQuantilesInterpolate(t *testing.T) {
	s := Sort([]float64{40, nan, 10, 30, 20, 100})
	for p, want := range map[float64]float64{0: 10, 0.05: 12, 0.5: 30, 0.95: 88, 1: 100} {
		if got := s.Quantile(p); !scalar.EqualWithinRel(got, want, 1e-14) {
			t.Errorf("quantile %v = %v, want %v", p, got, want)
		}
	}
}

func TestDifferencePairsByPosition(t *testing.T) {
	got := Difference([]float64{101, nan, 303, 5, 9}, []float64{100, 200, 300, nan})
	if got.Count != 2 || got.Mean != 2 || got.MCSE != 1 {
		t.Errorf("got %+v, want 2 ± 1 from 2 pairs", got)
	}
}

// alarms counts the families, of 1000, in which any of 40 comparisons of equal means disagrees.
func alarms(replicates int, compare func(ours, theirs Estimate) Comparison) int {
	r, count := rand.New(rand.NewPCG(3, 3)), 0
	for range 1000 {
		for range 40 {
			if compare(Average(normals(r, replicates, 1, 2)), Average(normals(r, 30, 1, 2))).Verdict != Agrees {
				count++
				break
			}
		}
	}
	return count
}

func TestFalseAlarmsStayNearOnePercent(t *testing.T) {
	trueError := 2 / math.Sqrt(30)
	for _, c := range []struct {
		name       string
		replicates int
		broken     bool
		compare    func(ours, theirs Estimate) Comparison
	}{
		{"mcse", 30, false, func(a, b Estimate) Comparison { return Compare(a, Reference{Mean: b.Mean, MCSE: trueError}, 40) }},
		{"replicates", 30, false, func(a, b Estimate) Comparison { return Compare(a, Reference{Mean: b.Mean, Replicates: 30}, 40) }},
		{"few replicates", 4, false, func(a, b Estimate) Comparison { return Compare(a, Reference{Mean: b.Mean, Replicates: 30}, 40) }},
		{"their error ignored", 100, true, func(a, b Estimate) Comparison { return Compare(a, Reference{Mean: b.Mean}, 40) }},
		{"family ignored", 30, true, func(a, b Estimate) Comparison { return Compare(a, Reference{Mean: b.Mean, MCSE: trueError}, 1) }},
	} {
		if got := alarms(c.replicates, c.compare); (got > 22) != c.broken {
			t.Errorf("%s: %d false alarms in 1000", c.name, got)
		}
	}
}

func TestVerdicts(t *testing.T) {
	ours := Estimate{Count: 100, Mean: 10, SD: 3, MCSE: 0.3}
	exact := Estimate{Count: 100, Mean: 10}
	for _, c := range []struct {
		ours      Estimate
		reference Reference
		z         float64
		verdict   Verdict
	}{
		{ours, Reference{Mean: 9, MCSE: 0.4}, 2, Agrees},
		{ours, Reference{Mean: 7.5, MCSE: 0.4}, 5, Higher},
		{ours, Reference{Mean: 13, Replicates: 100}, -3 / math.Sqrt(0.18), Lower},
		{Estimate{Count: 4, Mean: 0.3, SD: 0.02, MCSE: 0.01, Skewness: 0.5}, Reference{Mean: 0.9}, -60, Lower},
		{Estimate{Count: 30, Mean: 1}, Reference{Mean: 0.95}, math.Inf(1), Agrees},
		{Estimate{Count: 300, Mean: 1}, Reference{Mean: 0.95}, math.Inf(1), Higher},
		{Estimate{Count: 30}, Reference{Mean: 0.95}, math.Inf(-1), Lower},
		{exact, Reference{Mean: 10}, 0, Agrees},
		{exact, Reference{Mean: 9, Replicates: 5}, math.Inf(1), Higher},
		{exact, Reference{Mean: 9, MCSE: 1}, 1, Agrees},
		{Average([]float64{10}), Reference{Mean: 9, MCSE: 1}, nan, Untested},
	} {
		got := Compare(c.ours, c.reference, 1)
		if got.Verdict != c.verdict || !scalar.Same(got.Z, c.z) && !scalar.EqualWithinRel(got.Z, c.z, 1e-12) {
			t.Errorf("%+v against %+v: got %+v, want z = %v and %q", c.ours, c.reference, got, c.z, c.verdict)
		}
	}
}

func TestRhatOfGroups(t *testing.T) {
	var g Groups
	g.Add(Moments{Count: 5, Mean: 0, Scatter: 4})
	if !math.IsNaN(g.Rhat()) {
		t.Errorf("one group has R-hat %v", g.Rhat())
	}
	g.Add(Moments{Count: 5, Mean: 4, Scatter: 12})
	if want := math.Sqrt(4.0/5 + 8.0/2); g.Rhat() != want {
		t.Errorf("R-hat is %v, want %v", g.Rhat(), want)
	}
}

// Families of 40 comparisons may raise 1% false alarms, so 40,000 comparisons may raise 10.
func TestSkewedMetricsRaiseFewFalseAlarms(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, law := range []struct {
		name string
		mean float64
		draw func() float64
	}{
		{"squared normal", 1, func() float64 { x := r.NormFloat64(); return x * x }},
		{"negative exponential", -1, func() float64 { return -r.ExpFloat64() }},
		{"log-normal", math.Exp(0.5), func() float64 { return math.Exp(r.NormFloat64()) }},
		{"coverage", 0.95, func() float64 { return math.Ceil(r.Float64() - 0.05) }},
	} {
		for _, n := range []int{5, 30, 100} {
			var exact, sampled, uncorrected int
			var theirs Estimate
			values := make([]float64, n)
			for trial := range 40_001 {
				for i := range values {
					values[i] = law.draw()
				}
				ours := Average(values)
				if trial > 0 {
					c := Compare(ours, Reference{Mean: law.mean}, 40)
					exact += count(c.Verdict != Agrees)
					uncorrected += count(twoSided(c.Z, float64(n-1)) < FalseAlarms/40)
					sampled += count(Compare(ours, Reference{Mean: theirs.Mean, Replicates: n}, 40).Verdict != Agrees)
				}
				theirs = ours
			}
			if exact > 22 || sampled > 22 || uncorrected <= 22 {
				t.Errorf("%d of %s: %d false alarms against the truth, %d against as many replicates, and %d by a plain t test", n, law.name, exact, sampled, uncorrected)
			}
		}
	}
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

// The R-hat of chains that are stuck apart is infinite.
func TestInfiniteValuesCountWhereverTheyCome(t *testing.T) {
	inf := math.Inf(1)
	for _, values := range [][]float64{{inf, 1, inf, inf}, {1, inf}} {
		if got, median := Average(values), Sort(values).Quantile(0.5); got.Mean != inf || !math.IsNaN(got.SD) || median != inf {
			t.Errorf("%v gave %+v and the median %v", values, got, median)
		}
	}
}
