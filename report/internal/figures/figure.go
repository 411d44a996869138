// Package figures draws whichever figures a finished run's tables allow.
//
// A kind of figure is one file whose init registers it for a kind of table. It
// builds panels from marks (see marks.go) and returns them laid out by [grid].
package figures

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A Figure is a drawing with the words that explain it.
type Figure struct {
	// Stage is the stage whose table the figure shows.
	Stage string
	// Name tells the figures of one stage apart, and is part of their files' names.
	Name           string
	Title, Caption string
	drawing
}

// A maker returns the figures of one table: none if the table does not allow any.
type maker func(r *run, t results.Table) ([]Figure, error)

// A selector picks the tables that a maker is for.
type selector func(results.Table) bool

// mainOf selects the main tables of a kind of stage.
func mainOf(kind string) selector {
	return func(t results.Table) bool { return t.IsMainOf(kind) }
}

// outputOf selects the tables of an output, of any kind of stage.
func outputOf(output string) selector {
	return func(t results.Table) bool { return t.Output() == output }
}

type registration struct {
	rank    int
	selects selector
	figures maker
}

var registry []registration

// register adds a kind of figure. A stage's figures come in the order of their ranks.
func register(rank int, selects selector, figures maker) {
	registry = append(registry, registration{rank, selects, figures})
	slices.SortStableFunc(registry, func(a, b registration) int { return cmp.Compare(a.rank, b.rank) })
}

// All returns the figures of every table of the run.
func All(folder *results.Folder) ([]Figure, error) {
	r := newRun(folder)
	var all []Figure
	for _, kind := range registry {
		for _, t := range folder.Tables {
			if t.Rows() == 0 || !kind.selects(t) {
				continue
			}
			figures, err := kind.figures(r, t)
			if err != nil {
				return nil, fmt.Errorf("drawing the table %s: %w", t.Name, err)
			}
			for _, f := range figures {
				f.Stage = t.Stage
				all = append(all, f)
			}
		}
	}
	return all, nil
}

// first returns at most n items.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// leftOut is the sentence of a caption that owns up to a cut, if there was one.
func leftOut(shown, all int, things string) string {
	if shown >= all {
		return ""
	}
	return fmt.Sprintf(" The figure has %d of the %d %s.", shown, all, things)
}

// meansCaption says what the marks of means are: it promises intervals only if some are drawn.
func meansCaption(r *run, rows []finished.Estimate) string {
	metric := rows[0].Quantity.Metric
	switch {
	case !slices.ContainsFunc(rows, func(e finished.Estimate) bool { return e.Replicates > 1 }):
		return "Each value is from one replicate." + r.better(metric)
	case !slices.ContainsFunc(rows, func(e finished.Estimate) bool { return e.MCSE > 0 }):
		return "Means over replicates." + r.better(metric)
	case r.Experiment.Metrics[metric] == results.Unmoved:
		return "Means over replicates, with 95% Monte Carlo intervals. Those show the noise of the simulation, and are no posterior intervals."
	}
	return "Means over replicates, with 95% Monte Carlo intervals." + r.better(metric)
}

// targetsCut owns up to a figure that leaves out more targets.
func targetsCut(more bool) string {
	if more {
		return " Only the first targets are shown."
	}
	return ""
}

// thinned keeps at most n evenly spaced items.
func thinned[T any](items []T, n int) []T {
	var kept []T
	for i := 0; i < len(items); i += (len(items) + n - 1) / n {
		kept = append(kept, items[i])
	}
	return kept
}
