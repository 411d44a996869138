package lorenz

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
)

// The outputs of a simulation that no report reads. Only the first is a table.
const statisticsOutput, fitsOutput = "statistics", "fits"

var (
	statisticsColumns = table.NewSchema(column.Replicate, column.Statistic, column.Value)
	closureColumns    = table.NewSchema(column.Degree, column.Variable, column.VariableLabel, column.Value, column.Residual)
	timeColumns       = table.NewSchema(column.Replicate, column.Time)
)

// closureRows counts the coefficients of all degrees from 1.
const closureRows = lorenz.FittedDegree * (lorenz.FittedDegree + 3) / 2

// ringColumns returns the columns x1, x2, ... for the letter x.
func ringColumns(letter string, sites int) table.Schema {
	schema := make(table.Schema, sites)
	for k := range schema {
		schema[k] = table.Float(letter + strconv.Itoa(k+1)).Field()
	}
	return schema
}

func slowColumns(slow int) table.Schema { return slices.Concat(timeColumns, ringColumns("x", slow)) }

func fastColumns(slow, fast int) table.Schema {
	return slices.Concat(timeColumns, ringColumns("u", slow), ringColumns("y", fast))
}

// A simulateSpec is all that a worker needs to simulate a range of replicates.
type simulateSpec struct {
	lorenz.Simulation
	Replicates lanes.Replicates `json:"replicates"`
	// KeepFast counts the first replicates of the range whose fast variables are written.
	KeepFast int `json:"keep_fast"`
}

var simulateKind = pipeline.Register("simulate", func(ctx context.Context, job *pipeline.Job, spec simulateSpec) error {
	slow, fast := spec.Sites()
	slowRows := newRingWriter(job, results.Main, slowColumns(slow), spec.Simulation)
	fastRows := newRingWriter(job, results.Fast, fastColumns(slow, fast), spec.Simulation)
	statistics := table.NewWriter(job.Output(statisticsOutput), statisticsColumns)
	var fits []lorenz.Fit
	err := spec.Run(ctx, spec.Replicates, spec.Replicates.First+spec.KeepFast, func(w lorenz.Window) {
		slowRows.add(w.Replicate, w.Slow)
		if w.Fast != nil {
			fastRows.add(w.Replicate, w.Coupling, w.Fast)
		}
		if w.Coupling != nil {
			fits = append(fits, w.Fit())
		}
		for i, value := range w.Slow.Statistics() {
			statistics.Row(w.Replicate, lorenz.StatisticNames[i], value)
		}
		job.Progress(float64(w.Replicate+1-spec.Replicates.First) / float64(spec.Replicates.Count))
	})
	if err != nil {
		return err
	}
	return errors.Join(slowRows.Close(), fastRows.Close(), statistics.Close(), json.NewEncoder(job.Output(fitsOutput)).Encode(fits))
})

// A ringWriter writes trajectories with a row for each time and a column for each site.
type ringWriter struct {
	*table.Writer
	sites table.Schema
	times []float64
}

func newRingWriter(job *pipeline.Job, output string, columns table.Schema, s lorenz.Simulation) ringWriter {
	// Whoever filters on time == 0.15 should find it, though 3 × 0.05 is another number.
	times := make([]float64, 1+s.Samples())
	for t := range times {
		times[t], _ = strconv.ParseFloat(strconv.FormatFloat(float64(t)*s.SampleEvery, 'g', 14, 64), 64)
	}
	return ringWriter{table.NewWriter(job.Output(output), columns), columns[len(timeColumns):], times}
}

// transposedRows is how many rows are turned into columns at once.
const transposedRows = 256

func (w ringWriter) add(replicate int, rings ...lorenz.Trajectory) {
	var values []float64
	for first := 0; first < len(w.times); first += transposedRows {
		end, sites := min(first+transposedRows, len(w.times)), w.sites
		column.Replicate.Repeat(w, int64(replicate), end-first)
		column.Time.Append(w, w.times[first:end]...)
		for _, ring := range rings {
			for k := range ring[0] {
				values = values[:0]
				for _, sample := range ring[first:end] {
					values = append(values, sample[k])
				}
				table.Float(sites[k].Name).Append(w, values...)
			}
			sites = sites[len(ring[0]):]
		}
	}
}

// fitKind adds up the replicates' fits, in order, and writes the closure of each degree.
var fitKind = pipeline.Register("fit", func(_ context.Context, job *pipeline.Job, _ struct{}) error {
	var all lorenz.Fit
	for i := range job.Inputs() {
		var fits []lorenz.Fit
		if err := json.NewDecoder(job.Input(i)).Decode(&fits); err != nil {
			return err
		}
		for _, fit := range fits {
			all.Add(fit)
		}
	}
	out := table.NewWriter(job.Output(results.Closure), closureColumns)
	for degree := 1; degree <= lorenz.FittedDegree; degree++ {
		theta, residual := all.Closure(degree)
		for i, value := range theta {
			out.Row(degree, lorenz.Coefficient(i), "", value, residual)
		}
	}
	return out.Close()
})
