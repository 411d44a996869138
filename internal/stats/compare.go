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
	Z             float64
	ReferenceMCSE float64
	Verdict       Verdict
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
	c := Comparison{Z: (ours.Mean - reference.Mean) / math.Sqrt(variance), ReferenceMCSE: theirs}
	if variance == 0 && ours.Mean == reference.Mean {
		c.Z = 0
	}
	switch {
	case math.IsNaN(c.Z):
		c.Verdict = Untested
	case twoSided(unskewed(c.Z, ours, reference, variance), freedom) >= FalseAlarms/float64(family):
		c.Verdict = Agrees
	case c.Z > 0:
		c.Verdict = Higher
	default:
		c.Verdict = Lower
	}
	return c
}

// unskewed corrects z, whose denominator has the given square, for the skewness
// of the replicates. A sample of squared errors that lacks the rare
// large ones has both too low a mean and too small an error, so its z lies far out.
func unskewed(z float64, ours Estimate, reference Reference, variance float64) float64 {
	if !(ours.MCSE > 0) {
		return z
	}
	// own is our mean's share of the variance. Coupling is the covariance of z's
	// numerator and squared denominator, and skew is the numerator's skewness.
	own, perMean := ours.MCSE*ours.MCSE/variance, ours.Skewness/math.Sqrt(float64(ours.Count))
	skew := perMean * math.Pow(own, 1.5)
	coupling := skew
	if reference.Replicates > 0 {
		coupling = perMean * math.Sqrt(own)
		skew -= ours.Skewness / math.Sqrt(float64(reference.Replicates)) * math.Pow(1-own, 1.5)
	}
	// To second order this is the Cornish-Fisher correction z + bz²/2, and it never
	// turns back. The skewness is only an estimate, so it may not make z larger.
	if b := coupling - skew/3; b*z < 0 {
		return -math.Log1p(-b*z) / b
	}
	return z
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
