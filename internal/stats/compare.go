package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// FalseAlarms is the chance that any one of a family of comparisons finds a
// difference where there is none.
const FalseAlarms = 0.01

// A Reference is a mean from elsewhere, with its standard error or the number
// of replicates behind it.
type Reference struct {
	Mean float64 `json:"mean"`
	MCSE float64 `json:"mcse"`
	// Replicates, if not 0, stands in for MCSE: the reference's replicates are
	// taken to spread as ours do.
	Replicates int `json:"replicates"`
}

// A Verdict says where our mean lies from a reference.
type Verdict string

// The verdicts.
const (
	Agrees Verdict = "agrees"
	Higher Verdict = "higher"
	Lower  Verdict = "lower"
	// Untested is the verdict on a mean that has no standard error.
	Untested Verdict = ""
)

// A Comparison is the outcome of a test of our mean against a reference.
type Comparison struct {
	// Z is the difference in units of its standard error.
	Z       float64
	Verdict Verdict
}

// Compare makes one of a family of two-sided t tests. Bonferroni's bound holds
// however they depend on each other, and cells do share their random streams.
func Compare(ours Estimate, reference Reference, family int) Comparison {
	theirs, freedom := reference.MCSE, float64(ours.Count-1)
	if reference.Replicates > 0 {
		theirs = ours.SD / math.Sqrt(float64(reference.Replicates))
	}
	variance := float64(ours.MCSE*ours.MCSE) + float64(theirs*theirs)
	if reference.Replicates == 0 {
		// Welch and Satterthwaite, with the reference's error taken as known.
		ratio := variance / (ours.MCSE * ours.MCSE)
		freedom *= ratio * ratio
	}
	c := Comparison{Z: (ours.Mean - reference.Mean) / math.Sqrt(variance)}
	if variance == 0 && ours.Mean == reference.Mean {
		c.Z = 0
	}
	switch {
	case math.IsNaN(c.Z):
		c.Verdict = Untested
	case max(twoSided(unskewed(c.Z, ours, reference, variance), freedom), 2*unanimous(ours, reference)) >= FalseAlarms/float64(family):
		c.Verdict = Agrees
	case c.Z > 0:
		c.Verdict = Higher
	default:
		c.Verdict = Lower
	}
	return c
}

// A sample that lacks the rare large values also looks less skewed than its
// source. These two constants allow for that. They are set by simulation, for 5
// to 300 replicates of laws as skewed as a squared normal or a log-normal.
const (
	// skewnessMargin is what is added to the skewness γ of n replicates, in units of (1 + |γ|)/√n.
	skewnessMargin = 6
	// mostShrinkage bounds the correction, so that few replicates still show a gross difference.
	mostShrinkage = 6
)

// unskewed corrects z, whose denominator has the given square, for the skewness
// of the replicates. A sample of squared errors that lacks the rare
// large ones has both too low a mean and too small an error, so its z lies far out.
func unskewed(z float64, ours Estimate, reference Reference, variance float64) float64 {
	if !(ours.MCSE > 0) {
		return z
	}
	// own is our mean's share of the variance. For each unit of the replicates' skewness, coupling is
	// the covariance of z's numerator and squared denominator, and skew is the numerator's skewness.
	own, root := ours.MCSE*ours.MCSE/variance, math.Sqrt(float64(ours.Count))
	skew := math.Pow(own, 1.5) / root
	coupling := skew
	if reference.Replicates > 0 {
		coupling = math.Sqrt(own) / root
		skew -= math.Pow(1-own, 1.5) / math.Sqrt(float64(reference.Replicates))
	}
	// Only a long tail on the reference's side pushes z outward.
	tail := skewnessMargin*(1+math.Abs(ours.Skewness))/root - float64(math.Copysign(1, z)*ours.Skewness)
	b := tail * (coupling - skew/3)
	if !(b > 0) || math.IsInf(z, 0) {
		return z
	}
	// To second order this is the Cornish-Fisher correction |z| - bz²/2, and it never turns back.
	return max(math.Log1p(b*math.Abs(z))/b, math.Abs(z)/mostShrinkage)
}

// unanimous is the chance that a share, such as a coverage, comes out as 0 or as
// 1 in all our replicates. It is 0 unless ours do, and the reference is a share.
func unanimous(ours Estimate, reference Reference) float64 {
	share := 1 - math.Abs(ours.Mean-reference.Mean)
	if ours.SD != 0 || ours.Mean != 0 && ours.Mean != 1 || reference.Mean < 0 || reference.Mean > 1 {
		return 0
	}
	n := float64(ours.Count)
	if m := float64(reference.Replicates); m > 0 {
		share = (n + float64(m*share)) / (n + m)
	}
	return math.Pow(share, n)
}

// normalFreedom is where Student's t has become the normal distribution.
const normalFreedom = 1e6

// twoSided is the chance that Student's t lies further from 0 than z.
func twoSided(z, freedom float64) float64 {
	if freedom < normalFreedom {
		return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(math.Abs(z))
	}
	return math.Erfc(math.Abs(z) / math.Sqrt2)
}
