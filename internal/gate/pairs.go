package gate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/stats"
)

// rounding is the share of a cell's typical value below which two values count as equal.
const rounding = 1e-9

// pairs holds each replicate's value in the two runs, or NaN in both where either lacks one.
//
// Pairing is what makes one test serve any two runs. With one seed, it removes
// the noise that they share. With two, the differences are symmetric about 0
// however skewed the values, and Student's t is safe on symmetric data.
type pairs struct {
	baseline, candidate []float64
	// changed is whether any pair differs by more than rounding.
	changed bool
}

func pair(baseline, candidate []float64) pairs {
	n := min(len(baseline), len(candidate))
	p := pairs{baseline: slices.Clone(baseline[:n]), candidate: slices.Clone(candidate[:n])}
	tolerance := rounding * magnitude(p.baseline)
	for r, a := range p.baseline {
		switch b := p.candidate[r]; {
		case math.IsNaN(a) || math.IsNaN(b):
			p.baseline[r], p.candidate[r] = math.NaN(), math.NaN()
		case a == b || math.Abs(a-b) < tolerance:
			p.candidate[r] = a
		default:
			p.changed = true
		}
	}
	return p
}

// magnitude is the mean absolute value of the defined values, or 0 without any.
func magnitude(values []float64) float64 {
	if _, size := averages(values); size > 0 {
		return size
	}
	return 0
}

// averages returns the mean of the defined values, and that of their absolute values.
func averages(values []float64) (mean, size float64) {
	// Each value is weighted before it is added, so that no sum overflows.
	weight, defined := 1/float64(len(values)), 0.0
	for _, x := range values {
		if x *= weight; !math.IsNaN(x) {
			mean, size, defined = mean+float64(x), size+math.Abs(x), defined+1
		}
	}
	return mean / (defined * weight), size / (defined * weight)
}

func meanOf(values []float64) float64 {
	mean, _ := averages(values)
	return mean
}

// A meanTest is Student's t test of the mean difference.
type meanTest struct {
	stats.Estimate
	// steady is whether every replicate changed by the same amount.
	steady bool
}

func (p pairs) testMean() meanTest {
	t := meanTest{Estimate: stats.Difference(p.candidate, p.baseline)}
	t.steady = t.Count > 1 && t.SD <= rounding*math.Abs(t.Mean)
	if t.steady {
		// A few counts can differ equally by chance, which does not make the error 0.
		t.MCSE = math.Hypot(stats.Average(p.baseline).MCSE, stats.Average(p.candidate).MCSE)
	}
	return t
}

// testable is whether there is a spread to judge the change by.
func (t meanTest) testable() bool { return t.MCSE > 0 }

func (t meanTest) student() distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(t.Count - 1)}
}

// chance is the one-sided p-value of the change, in the direction that it took.
func (t meanTest) chance() float64 {
	p := 1.0
	if t.steady {
		p = math.Ldexp(1, -t.Count) // that all the signs agree
	}
	if t.testable() {
		p = min(p, t.student().CDF(-math.Abs(t.Mean)/t.MCSE))
	}
	return p
}

// detectable is the smallest shift that a one-sided test at this level sees with the stated power.
func (t meanTest) detectable(level float64) float64 {
	if !t.testable() {
		return math.NaN()
	}
	return (t.student().Quantile(power) - t.student().Quantile(level)) * t.MCSE
}

// rankChance is the one-sided p-value of Mann and Whitney's test that the
// candidate lies above the baseline, or below it for a negative change.
//
// A squared error that grows a hundredfold spreads a hundredfold too, so t
// stays near sqrt(n/2) and misses it below some 40 replicates; ranks do not.
// Ties, a shared seed and the normal approximation all err on the safe side.
func (p pairs) rankChance(change float64) float64 {
	baseline, candidate := stats.Sort(p.baseline), stats.Sort(p.candidate)
	var lead float64 // pairings with the candidate above, less those with it below
	below, notAbove := 0, 0
	for _, x := range candidate {
		for below < len(baseline) && baseline[below] < x {
			below++
		}
		for notAbove < len(baseline) && baseline[notAbove] <= x {
			notAbove++
		}
		lead += float64(below - (len(baseline) - notAbove))
	}
	n := float64(len(baseline))
	z := lead / (n * math.Sqrt((2*n+1)/3))
	return distuv.UnitNormal.CDF(-math.Copysign(1, change) * z)
}

// ratioChance is the one-sided p-value of a ratio of the two runs' magnitudes,
// by the jackknife of their logarithms (Miller 1968).
func (p pairs) ratioChance(ratio float64) float64 {
	baseline, candidate := jackknife(p.baseline), jackknife(p.candidate)
	n := baseline.Count
	variance := (baseline.Scatter + candidate.Scatter) * (n - 1) / n
	if !(variance > 0) {
		return 1
	}
	return distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Log(ratio) / math.Sqrt(variance))
}

// jackknife describes the logarithms of the sum of the absolute values, with each left out in turn.
func jackknife(values []float64) (logs stats.Moments) {
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	sum := floats.Norm(defined, 1)
	for _, x := range defined {
		logs.Add(math.Log(sum - math.Abs(x)))
	}
	return logs
}
