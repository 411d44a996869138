package metrics

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
)

// A Summary is what is stored of one replicate at one iteration. Its averages
// run over the kept steps of all the replicate's chains.
type Summary struct {
	Replicate int
	// Estimate, Variance and Last hold a number for each variable. Last is the
	// state of the first chain.
	Estimate, Variance, Last []float64
	// Acceptance is the share of moves accepted and Jump their mean squared length.
	Acceptance, Jump float64
	// Evaluations counts the target's evaluations since the start, and Gradients those that had a gradient.
	Evaluations, Gradients float64
	// Statistics holds the mean of each statistic that the sampler reports of its steps.
	Statistics setting.Named[float64]
	// Partition has no regions if the sampler has none.
	Partition samplers.Partition
}

// Statistic returns the mean of the step statistic of this name, or NaN if the sampler does not report it.
func (s *Summary) Statistic(name string) float64 {
	if mean, reported := s.Statistics.Lookup(name); reported {
		return mean
	}
	return math.NaN()
}

// A Batch holds the summaries, at one iteration, of those of the subject's
// replicates that did not fail. There is at least one.
type Batch struct {
	Subject
	Summaries []Summary
}

// Each measures the summaries one by one.
func (b Batch) Each(measure func(*Summary) float64) ([]float64, error) {
	values := make([]float64, len(b.Summaries))
	for i := range b.Summaries {
		values[i] = measure(&b.Summaries[i])
	}
	return values, nil
}
