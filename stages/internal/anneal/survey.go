package anneal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers/anneal"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/state"
)

// A survey looks over all the outcomes of an annealed cell.
type survey struct {
	likeness
	Replicates int      `json:"replicates"`
	Variables  []string `json:"variables"`
	Labels     []string `json:"labels"`
	// Readings lists the iterations at which the energy was noted, and Seen the observations then in.
	Readings []int `json:"readings"`
	Seen     []int `json:"seen"`
	// Theorems lists those whose conditions are met. Gamma0 is 0 if it is not known.
	Theorems string  `json:"theorems"`
	Gamma0   float64 `json:"gamma0"`
}

// tables lists the tables that the survey writes.
func (s survey) tables() []results.Rows {
	var variables table.Schema
	for _, name := range s.Variables {
		variables = append(variables, table.Float(name).Field())
	}
	return []results.Rows{
		{Output: results.Main, Count: 1, Columns: table.NewSchema(
			column.Replicates, column.Failed, column.Optima, column.FirstShare, column.Flagged, column.Theorems, column.Gamma0)},
		{Output: results.Optima, Count: min(s.Replicates, 10), Columns: slices.Concat(table.NewSchema(
			column.Optimum, column.Replicates, column.ReplicateShare, column.LogDensity, column.HessianWeight, column.LimitShare, column.OnBound), variables)},
		{Output: results.Ends, Count: s.Replicates, Columns: slices.Concat(table.NewSchema(
			column.Replicate, column.Optimum, column.LogDensity, column.OnBound), variables)},
		{Output: results.Energy, Count: 2 * len(s.Readings), Columns: table.NewSchema(
			column.Iteration, column.Observations, column.Beta, column.Quantity, column.Q05, column.Median, column.Q95)},
	}
}

var surveyKind = pipeline.Register("survey", runSurvey)

// findings holds what a survey keeps of the outcomes.
type findings struct {
	survey
	ends []*end
	// The readings of the first replicates, for each iteration.
	betas, energies, bests [][]float64
	undefined              chains.UndefinedTally
}

// maxRead is the number of replicates that the energy's quantiles come from.
const maxRead = 10_000

func runSurvey(_ context.Context, job *pipeline.Job, s survey) (err error) {
	n := len(s.Readings)
	f := findings{survey: s, betas: make([][]float64, n), energies: make([][]float64, n), bests: make([][]float64, n)}
	for i := range job.Inputs() {
		outcomes, err := chains.ReadOutcomes(job.Input(i))
		if err != nil {
			return err
		}
		for _, o := range outcomes {
			f.add(o)
		}
	}
	out := map[string]*table.Writer{}
	for _, t := range s.tables() {
		out[t.Output] = table.NewWriter(job.Output(t.Output), t.Columns)
	}
	optima := s.group(f.ends)
	f.writeCell(out[results.Main], optima)
	f.writeOptima(out[results.Optima], optima)
	f.writeEnds(out[results.Ends])
	f.writeEnergy(out[results.Energy])
	f.warn(job)
	for _, t := range s.tables() {
		err = errors.Join(err, out[t.Output].Close())
	}
	return err
}

func (f *findings) add(o chains.Outcome) {
	var annealed anneal.Record
	state.Restore(o.Result, &annealed)
	f.ends = append(f.ends, &end{Result: annealed.Result, replicate: o.Final().Replicate, variables: o.Final().Estimate})
	f.undefined.Add(o)
	if len(f.ends) > maxRead {
		return
	}
	for i, r := range annealed.Readings {
		f.betas[i], f.energies[i], f.bests[i] = append(f.betas[i], r.Beta), append(f.energies[i], r.Energy), append(f.bests[i], r.Best)
	}
}

func (f *findings) flagged() []*end {
	return slices.DeleteFunc(slices.Clone(f.ends), func(e *end) bool { return len(e.OnBound) == 0 })
}

func (f *findings) warn(job *pipeline.Job) {
	f.undefined.Warn(job)
	if flagged := f.flagged(); len(flagged) > 0 {
		row := flagged[0].OnBound[0]
		job.Warn(fmt.Sprintf("%d of %d estimates end on a bound or run off, such as that of %s in replicate %d; the column on_bound flags them. "+
			"If a variance has collapsed, raise its lower bound.", len(flagged), len(f.ends), sheet.Printable(column.Labelled(f.Variables[row], f.Labels[row])), flagged[0].replicate))
	}
}

func (f *findings) onBound(e *end) string {
	var names []string
	for _, row := range e.OnBound {
		names = append(names, f.Variables[row])
	}
	return strings.Join(names, ", ")
}

func (f *findings) share(count int) float64 { return float64(count) / float64(len(f.ends)) }

func (f *findings) writeCell(out *table.Writer, optima []*optimum) {
	first, gamma0 := math.NaN(), math.NaN()
	if len(optima) > 0 {
		first = f.share(optima[0].count)
	}
	if f.Gamma0 > 0 {
		gamma0 = f.Gamma0
	}
	out.Row(len(f.ends), f.Replicates-len(f.ends), len(optima), first, len(f.flagged()), f.Theorems, gamma0)
}

func (f *findings) writeOptima(out *table.Writer, optima []*optimum) {
	for i, limit := range f.limitShares(optima) {
		o, e := optima[i], optima[i].leader
		out.Row(withVariables(e, o.number, o.count, f.share(o.count), e.LogDensity, lanes.ExpOf(e.LogWeight), limit, f.onBound(e))...)
	}
}

func (f *findings) writeEnds(out *table.Writer) {
	for _, e := range f.ends {
		number := int64(table.NullInt)
		if e.optimum != nil {
			number = int64(e.optimum.number)
		}
		out.Row(withVariables(e, e.replicate, number, e.LogDensity, f.onBound(e))...)
	}
}

func withVariables(e *end, row ...any) []any {
	for _, x := range e.variables {
		row = append(row, x)
	}
	return row
}

func (f *findings) writeEnergy(out *table.Writer) {
	for i, iteration := range f.Readings {
		seen := int64(table.NullInt)
		if f.Seen[i] > 0 {
			seen = int64(f.Seen[i])
		}
		beta := stats.Sort(f.betas[i]).Quantile(0.5)
		write := func(quantity string, values []float64) {
			sorted := stats.Sort(values)
			out.Row(iteration, seen, beta, quantity, sorted.Quantile(0.05), sorted.Quantile(0.5), sorted.Quantile(0.95))
		}
		write("state", f.energies[i])
		write("best", f.bests[i])
	}
}
