package figures

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A run is a finished run, with what its figures share.
type run struct {
	*results.Folder
	// samplers are those drawn so far: each keeps its style in all figures.
	samplers []string
	finals   map[string][]finished.Estimate
	excerpts map[string]finished.Excerpt
}

func newRun(folder *results.Folder) *run {
	return &run{Folder: folder, finals: map[string][]finished.Estimate{}, excerpts: map[string]finished.Excerpt{}}
}

func (r *run) style(sampler string) style {
	if !slices.Contains(r.samplers, sampler) {
		r.samplers = append(r.samplers, sampler)
	}
	return series(slices.Index(r.samplers, sampler))
}

// legend has an entry for each sampler, drawn by sample.
func (r *run) legend(samplers []string, sample func(style) swatch) []entry {
	entries := make([]entry, len(samplers))
	for i, sampler := range samplers {
		entries[i] = entry{sampler, sample(r.style(sampler))}
	}
	return entries
}

// final returns the defined means of an aggregate table at their last iteration.
func (r *run) final(t results.Table) ([]finished.Estimate, error) {
	if r.finals[t.Name] == nil {
		rows, _, err := finished.Final(r.Folder, t.Name)
		if err != nil {
			return nil, err
		}
		// Where only some variables fit, the scalars go first.
		slices.SortStableFunc(rows, func(a, b finished.Estimate) int {
			return finished.ScalarsFirst(a.Quantity.Variable, b.Quantity.Variable)
		})
		r.finals[t.Name] = defined(rows)
	}
	return r.finals[t.Name], nil
}

func defined(rows []finished.Estimate) []finished.Estimate {
	return slices.DeleteFunc(rows, func(e finished.Estimate) bool { return !drawable(e.Mean) })
}

// draws returns the start of a table of draws.
func (r *run) draws(t results.Table) (excerpt finished.Excerpt, err error) {
	if _, read := r.excerpts[t.Name]; !read {
		r.excerpts[t.Name], err = finished.ReadExcerpt(r.Folder, t, mostPanels)
	}
	return r.excerpts[t.Name], err
}

// scaleOf allows a log axis for the metrics that measure how good a sampler is.
func (r *run) scaleOf(metric string) scale {
	if better := r.Experiment.Metrics[metric]; better == "lower" || better == "higher" {
		return logIfWide
	}
	return linear
}

// better is the sentence of a caption that says which way a metric is better, if either is.
func (r *run) better(metric string) string {
	return map[string]string{"lower": " Lower is better.", "higher": " Higher is better."}[r.Experiment.Metrics[metric]]
}

// firstCells calls add with the rows of the first few targets of a table that has one
// sampler, and returns their titles. The flag more says that the table has further targets.
func firstCells(r *run, t results.Table, most int, columns func(table.Batch) (add func(cell, row int))) (titles []string, more bool, err error) {
	var targets []finished.Target
	for batch, err := range r.Batches(t.Name) {
		if err != nil {
			return nil, false, err
		}
		add := columns(batch)
		for row, cell := range finished.Cells(batch) {
			if len(targets) == 0 || targets[len(targets)-1] != cell.Target {
				if more = len(targets) == most; more {
					break
				}
				targets = append(targets, cell.Target)
			}
			add(len(targets)-1, row)
		}
		if more {
			break
		}
	}
	for _, target := range targets {
		titles = append(titles, finished.Titler(targets)(target))
	}
	return titles, more, nil
}
