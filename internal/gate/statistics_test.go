package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// A shape turns a standard normal into a metric's value.
type shape func(z float64) float64

func squared(z float64) float64 { return z * z }

var shapes = map[string]shape{
	"normal":    func(z float64) float64 { return z },
	"squared":   squared,
	"lognormal": func(z float64) float64 { return math.Exp(2 * z) },
	"counts":    func(z float64) float64 { return math.Round(300 + 40*z) },
}

func emptyRun() *Run {
	return &Run{Folder: &results.Folder{Manifest: results.Manifest{Experiment: results.Experiment{Metrics: map[string]string{
		"error": results.Lower, "score": results.Higher, "bias": results.NearZero, "estimate": results.Unmoved, "acceptance": results.Neither,
	}}}}}
}

// compare tests runs that have no tables.
func compare(baseline, candidate *Run, metrics ...string) *Report {
	r := &Report{}
	r.test(baseline, candidate, Options{Metrics: metrics})
	return r
}

// simulate makes a run of two samplers, whose values within a case share most of their noise.
func simulate(random *rand.Rand, value shape, cases, replicates int) *Run {
	run := emptyRun()
	for c := range cases {
		key := Key{Table: "metrics", Case: fmt.Sprint("c=", c), Metric: "estimate"}
		a, b := Series{Key: key}, Series{Key: key}
		a.Sampler, b.Sampler = "a", "b"
		for r := range replicates {
			z := random.NormFloat64()
			a.set(r, float64(c+1)*value(z))
			b.set(r, float64(c+1)*value(0.8*z+0.6*random.NormFloat64()))
		}
		run.Series = append(run.Series, a, b)
	}
	return run
}

// alarms counts the comparisons that fail, out of many.
func alarms(comparisons int, runs func(*rand.Rand) (baseline, candidate *Run)) (n int) {
	random := rand.New(rand.NewPCG(1, 2))
	for range comparisons {
		baseline, candidate := runs(random)
		if len(compare(baseline, candidate).Failures()) > 0 {
			n++
		}
	}
	return n
}

const nullComparisons = 1000

// tooMany is whether so many alarms are implausible at the promised rate.
func tooMany(alarms int) bool {
	return distuv.Binomial{N: nullComparisons, P: stats.FalseAlarms}.Survival(float64(alarms-1)) < 0.001
}

func TestFalseAlarmsStayWithinThePromise(t *testing.T) {
	for name, value := range shapes {
		for _, replicates := range []int{2, 4, 8, 20} {
			n := alarms(nullComparisons, func(random *rand.Rand) (*Run, *Run) {
				return simulate(random, value, 5, replicates), simulate(random, value, 5, replicates)
			})
			if tooMany(n) {
				t.Errorf("%s values, %d replicates: %d false alarms in %d", name, replicates, n, nullComparisons)
			}
		}
	}
}

// Ten targets that repeat one case's streams are one piece of evidence. The
// control labels them as different cases, which must raise too many alarms.
func TestSharedStreamsAreNotCountedTwice(t *testing.T) {
	for _, mislabelled := range []bool{false, true} {
		repeated := func(random *rand.Rand) *Run {
			run := simulate(random, squared, 1, 30)
			first := run.Series[0]
			for i := range 9 {
				first.Target = fmt.Sprint("copy", i)
				if mislabelled {
					first.Case = first.Target
				}
				run.Series = append(run.Series, first)
			}
			return run
		}
		n := alarms(nullComparisons, func(random *rand.Rand) (*Run, *Run) { return repeated(random), repeated(random) })
		if tooMany(n) != mislabelled {
			t.Errorf("mislabelled %v: %d false alarms in %d", mislabelled, n, nullComparisons)
		}
	}
}

// transform changes the values of sampler a.
func transform(run *Run, change shape) *Run {
	for i, s := range run.Series {
		if s.Sampler == "a" {
			run.Series[i] = Series{Key: s.Key}
			for r, x := range s.Values {
				run.Series[i].set(r, change(x))
			}
		}
	}
	return run
}

func TestWorseErrorsAreCaught(t *testing.T) {
	for _, c := range []struct {
		cases, replicates int
		factor            float64
	}{
		{10, 1000, 1.15}, // only the pool sees this
		{1, 20, 100},     // only the ranks do
		{1, 7, 500},      // only the jackknife does
		{1, 2, 1e5},      // only its size does
	} {
		n := alarms(40, func(random *rand.Rand) (*Run, *Run) {
			worse := transform(simulate(random, squared, c.cases, c.replicates), func(x float64) float64 { return c.factor * x })
			return simulate(random, squared, c.cases, c.replicates), worse
		})
		if n < 38 {
			t.Errorf("%+v: caught %d times in 40", c, n)
		}
	}
}

func TestDetectableChangeIsSeenNineTimesInTen(t *testing.T) {
	value := func(z float64) float64 { return 10 + z }
	random := rand.New(rand.NewPCG(3, 4))
	cell := compare(simulate(random, value, 1, 1000), simulate(random, value, 1, 1000)).Cells[0]
	for share, want := range map[float64][2]int{1: {170, 196}, 0.5: {20, 90}} {
		n := alarms(200, func(random *rand.Rand) (*Run, *Run) {
			shifted := transform(simulate(random, value, 1, 1000), func(x float64) float64 { return x + share*cell.Detectable*10 })
			return simulate(random, value, 1, 1000), shifted
		})
		if n < want[0] || n > want[1] {
			t.Errorf("%v of the detectable change was seen %d times in 200, want %v", share, n, want)
		}
	}
}

func TestRankChanceMatchesTheFormula(t *testing.T) {
	// U = 13.5 of 16 with the tie, against a mean of 8 and a variance of 4·4·9/12.
	p := pair([]float64{1, 2, 3, 5}, []float64{3, 4, 6, 7})
	if got, want := p.rankChance(1), distuv.UnitNormal.Survival(5.5/math.Sqrt(12)); math.Abs(got-want) > 1e-12 {
		t.Errorf("p = %v, want %v", got, want)
	}
}

// trapped gives the first few replicates of sampler a this error.
func trapped(run *Run, replicates int, value float64) *Run {
	for r := range replicates {
		run.Series[0].Values[r] = value
	}
	return run
}

func TestAFewWildReplicatesAreInconclusiveUntilEnoughAreRun(t *testing.T) {
	verdict := func(replicates, wild int, value float64) Finding {
		return compare(sameSeed("error", replicates), trapped(sameSeed("error", replicates), wild, value)).Cells[0]
	}
	for _, c := range []struct {
		wild  int
		value float64
		want  Verdict
	}{{1, 1e6, Inconclusive}, {4, 1e3, Inconclusive}, {1, 30, Agrees}} {
		if got := verdict(200, c.wild, c.value); got.Verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	var needed int
	if _, err := fmt.Sscan(verdict(200, 4, 1e3).Detail, &needed); err != nil {
		t.Fatal(err)
	}
	for replicates, want := range map[int]Verdict{needed: Regressed, needed / 3: Inconclusive} {
		if got := verdict(replicates, replicates/50, 1e3); got.Verdict != want {
			t.Errorf("%d replicates, where %d would decide: %s, want %s", replicates, needed, got.Verdict, want)
		}
	}
}

// The control is twice as often in trouble in the candidate.
func TestEquallyPoorMixingPasses(t *testing.T) {
	for _, c := range []struct {
		replicates    int
		before, after float64
	}{{10, 0.3, 0.3}, {30, 0.1, 0.1}, {200, 0.01, 0.01}, {200, 0.3, 0.3}, {200, 0.05, 0.1}} {
		reviewed := func(random *rand.Rand, p float64) *Run {
			run := emptyRun()
			for i := range 4 {
				count := distuv.Binomial{N: float64(c.replicates), P: p, Src: random}.Rand()
				run.Reviews = append(run.Reviews, review(fmt.Sprint("c=", i), "stuck", int(count), c.replicates))
			}
			return run
		}
		n := alarms(nullComparisons, func(random *rand.Rand) (*Run, *Run) { return reviewed(random, c.before), reviewed(random, c.after) })
		if tooMany(n) != (c.after > c.before) {
			t.Errorf("%+v: %d alarms in %d", c, n, nullComparisons)
		}
	}
}

func TestFisherMatchesTheTeaTasting(t *testing.T) {
	// Of the 70 ways to pick four cups from eight, 16 get three right and one gets all.
	if got := fisher(Share{1, 4}, Share{3, 4}); math.Abs(got-17.0/70) > 1e-12 {
		t.Errorf("p = %v, want 17/70", got)
	}
}
