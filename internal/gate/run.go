// Package gate decides whether a finished run is worse than a baseline run.
// docs/gate.md explains the tests.
package gate

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/results"
)

// A Key names one metric of one cell. What does not apply is zero.
type Key struct {
	Table, Target, Case, Sampler string
	Metric, Variable             string
	Iteration                    int64
}

// allCases stands for the case in the key of a pool.
const allCases = "(pooled)"

// cell leaves what the tables of different stages call the same chains by.
func (k Key) cell() Key { return Key{Target: k.Target, Case: k.Case, Sampler: k.Sampler} }

// pooled is the key of the pool that a cell's metric belongs to.
func (k Key) pooled() Key {
	k.Target, k.Case = "", allCases
	return k
}

func (k Key) withMetric(metric string) Key {
	k.Metric = metric
	return k
}

// A Series holds one metric of one cell for every replicate.
type Series struct {
	Key
	// Label is that of the variable, if it has one.
	Label string
	// Values has NaN for a replicate that failed, or whose value is null or infinite.
	Values []float64
	// NotFinite counts the null and infinite values, among the replicates that finished.
	NotFinite Share
}

func (s *Series) set(replicate int, value float64) {
	for len(s.Values) <= replicate {
		s.Values = append(s.Values, math.NaN())
	}
	s.NotFinite.Of++
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.NotFinite.Count++
	} else {
		s.Values[replicate] = value
	}
}

// A Share is so many replicates out of so many.
type Share struct{ Count, Of int }

func (s Share) value() float64 { return float64(s.Count) / float64(s.Of) }

func (s Share) plus(t Share) Share { return Share{s.Count + t.Count, s.Of + t.Of} }

// A Review is what a stage that runs chains says of one cell.
type Review struct {
	Key
	// Replicates counts those that finished and those that failed.
	Replicates int
	// Troubled has the replicates with each of the [troubles] that the stage counts.
	Troubled map[string]Share
	// Failed lists the replicates that failed.
	Failed []int
	// Rhat is the largest R-hat with each replicate as a chain, or NaN.
	Rhat float64
}

// A Run is what the gate reads of a finished run.
type Run struct {
	// Folder has the manifest, and the tables in case their values have to be compared.
	Folder  *results.Folder
	Series  []Series
	Reviews []Review
}
