package report

import (
	"io"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// Conclude prints what a run ends with: the headline table, if there is one, and then
// the posterior of each fit and the verdicts of each calibration.
// It reports whether some replicate has a posterior that has not converged.
func Conclude(w io.Writer, dir, headline string) (unconverged bool, err error) {
	run, err := results.Open(dir)
	if err != nil {
		return false, err
	}
	var names []string
	for _, stage := range run.Experiment.Stages {
		if run.Has(stage.Name, results.Calibrations) {
			names = append(names, results.TableName(stage.Name, results.Calibrations))
		}
		if !finished.IsFit(run, stage.Name) {
			continue
		}
		fits, err := finished.Reviews(run, stage.Name)
		if err != nil {
			return false, err
		}
		unconverged = unconverged || slices.ContainsFunc(fits, func(f finished.Fit) bool { return f.Replicates > 0 && !f.Converged() })
		names = append(names, results.TableName(stage.Name, results.Posterior))
	}
	for _, t := range run.Tables {
		if t.Kind == results.Metrics && t.Output() == results.LOO {
			names = append(names, t.Name)
		}
	}
	// A script that failed has no table.
	if slices.Contains(run.TableNames(), headline) && !slices.Contains(names, headline) {
		names = slices.Insert(names, 0, headline)
	}
	for i, name := range names {
		if i > 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return false, err
			}
		}
		if err := Show(w, run, name, Options{}); err != nil {
			return false, err
		}
	}
	return unconverged, nil
}
