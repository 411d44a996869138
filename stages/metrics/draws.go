package metrics

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/lanes"
)

// Draws holds the kept states of one variable in one replicate. Several metrics
// measure the same Draws in turn, so none may change the states.
type Draws struct {
	// Chains holds each chain's states, in order. None is NaN.
	Chains [][]float64
	// Variable is an index into the variables of Target.
	Target   forward.Target
	Variable int
	// Replicate addresses the replicate, as a block of one lane.
	Replicate lanes.Replicates
	// Reference is the true marginal, or the distribution of the stage's reference draws.
	// Only a metric that Compares has it.
	Reference *Distribution

	workspace diagnostics.Workspace
	diagnosis *convergence.Result
	isSorted  bool
	// distance is that from the distribution measured.
	distance *distances
	measured *Distribution
}

// Reset makes room for other states, which the caller then puts in Chains.
func (d *Draws) Reset(chains, length int) {
	if len(d.Chains) != chains || len(d.Chains[0]) != length {
		d.Chains = make([][]float64, chains)
		for i := range d.Chains {
			d.Chains[i] = make([]float64, length)
		}
	}
	d.diagnosis, d.distance, d.isSorted = nil, nil, false
}

// sorted sorts the states once for all the metrics.
func (d *Draws) sorted() *diagnostics.Workspace {
	if !d.isSorted {
		d.workspace.Sort(d.Chains)
		d.isSorted = true
	}
	return &d.workspace
}

// Diagnose returns R-hat and the ESS.
func (d *Draws) Diagnose() *convergence.Result {
	if d.diagnosis == nil {
		d.diagnosis = new(d.sorted().Diagnose())
	}
	return d.diagnosis
}

// Quantile returns a quantile of all the chains' states.
func (d *Draws) Quantile(p float64) float64 { return d.sorted().Quantile(p) }
