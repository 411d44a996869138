package finished

import (
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// A Marginal describes one variable's posterior. Over several replicates it
// holds their averages, and the worst of their diagnostics.
type Marginal struct {
	Variable, Label      string
	Mean, SD             float64
	Lower, Median, Upper float64
	convergence.Result
	// Means are the replicates' posterior means.
	Means stats.Moments
}

// Vector names the vector or matrix that the variable is an element of, or is "" for a scalar.
func (m Marginal) Vector() string {
	if name := results.VectorOf(m.Variable); name != m.Variable {
		return name
	}
	return ""
}

// ScalarsFirst orders variables for a stable sort.
func ScalarsFirst(a, b string) int {
	return min(strings.Count(a, "["), 1) - min(strings.Count(b, "["), 1)
}

// Shown is the variable with its label.
func (m Marginal) Shown() string { return column.Labelled(m.Variable, m.Label) }

// Doubtful reports whether the variable varies, and its diagnostics are beyond their limits.
func (m Marginal) Doubtful() bool { return !math.IsNaN(m.Rhat) && !m.Converged() }

func (m *Marginal) add(other Marginal) {
	if m.Means.Add(other.Mean); m.Means.Count == 1 {
		other.Means = m.Means
		*m = other
		return
	}
	average := func(earlier, x float64) float64 { return earlier + (x-earlier)/m.Means.Count }
	m.Mean, m.SD = m.Means.Mean, average(m.SD, other.SD)
	m.Lower, m.Median, m.Upper = average(m.Lower, other.Lower), average(m.Median, other.Median), average(m.Upper, other.Upper)
	m.Rhat, m.BulkESS, m.TailESS = max(m.Rhat, other.Rhat), min(m.BulkESS, other.BulkESS), min(m.TailESS, other.TailESS)
}

// A Fit is one cell of a sample stage that has no samplers.
type Fit struct {
	Target Target
	// Replicates counts those that finished, and Unconverged is among them.
	Replicates, Failed, Unconverged int64
	// Split says that the replicates of one posterior found different ones.
	Split bool
	// Marginals has the scalars first.
	Marginals []Marginal
}

// Converged reports whether the fit's numbers can be used.
func (f Fit) Converged() bool { return f.Replicates > 0 && f.Unconverged == 0 && !f.Split }

// IsFit reports whether a stage is a fit.
func IsFit(run *results.Folder, stage string) bool { return run.Has(stage, results.Posterior) }

// Reviews returns the cells of a fit without their marginals.
func Reviews(run *results.Folder, stage string) ([]Fit, error) {
	var fits []Fit
	for batch, err := range run.Batches(stage) {
		if err != nil {
			return nil, err
		}
		replicates, failed, unconverged, rhat := column.Replicates.Of(batch), column.Failed.Of(batch), column.Unconverged.Of(batch), column.Rhat.Of(batch)
		for i, cell := range Cells(batch) {
			fits = append(fits, Fit{Target: cell.Target, Replicates: replicates[i], Failed: failed[i], Unconverged: unconverged[i], Split: rhat[i] > convergence.ClassicRhatLimit})
		}
	}
	return fits, nil
}

// Fits returns the cells of a fit. It holds one marginal for each variable, however many replicates there are.
func Fits(run *results.Folder, stage string) ([]Fit, error) {
	fits, err := Reviews(run, stage)
	if err != nil {
		return nil, err
	}
	of := map[Target]*Fit{}
	for i := range fits {
		of[fits[i].Target] = &fits[i]
	}
	var fit *Fit
	var index map[string]int
	for b, err := range run.Batches(results.TableName(stage, results.Posterior)) {
		if err != nil {
			return nil, err
		}
		variable, label, mean, sd := column.Variable.Of(b), column.VariableLabel.Of(b), column.Mean.Of(b), column.SD.Of(b)
		lower, median, upper := column.Q025.Of(b), column.Median.Of(b), column.Q975.Of(b)
		rhat, bulk, tail := column.Rhat.Of(b), column.ESSBulk.Of(b), column.ESSTail.Of(b)
		for i, cell := range Cells(b) {
			if fit == nil || fit.Target != cell.Target {
				fit, index = of[cell.Target], map[string]int{}
			}
			if _, seen := index[variable[i]]; !seen {
				index[variable[i]], fit.Marginals = len(fit.Marginals), append(fit.Marginals, Marginal{})
			}
			fit.Marginals[index[variable[i]]].add(Marginal{
				Variable: variable[i], Label: label[i], Mean: mean[i], SD: sd[i], Lower: lower[i], Median: median[i], Upper: upper[i],
				Result: convergence.Result{Rhat: rhat[i], BulkESS: bulk[i], TailESS: tail[i]},
			})
		}
	}
	for _, f := range fits {
		slices.SortStableFunc(f.Marginals, func(a, b Marginal) int { return ScalarsFirst(a.Variable, b.Variable) })
	}
	return fits, nil
}
