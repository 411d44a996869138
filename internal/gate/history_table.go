package gate

import (
	"io"
	"math"
	"time"

	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
)

var (
	runColumns    = table.NewSchema(table.Text("folder"), table.Text("finished"), table.Text("build"), table.Text("version"), table.Text("commit"))
	seriesColumns = table.NewSchema(table.Int("run"), table.Text("stage"), column.Target, column.Case, column.Sampler,
		column.Metric, column.Variable, column.VariableLabel, column.Iteration, column.Replicates, column.Mean, column.MCSE)
)

// timeMetric names a cell's own time in the table of a history.
const timeMetric = "seconds_per_step"

// A TableWriter writes one Parquet file with a row for each metric of each cell of each run.
type TableWriter struct{ file *table.ParquetWriter }

// NewTableWriter returns a writer that must be closed.
func NewTableWriter(out io.Writer) TableWriter {
	return TableWriter{table.NewParquetWriter(out, runColumns, seriesColumns)}
}

// Write adds the rows of a run, which is counted from 0.
func (w TableWriter) Write(night int, run *Run) error {
	rows, m := table.NewBuilder(seriesColumns), run.Folder.Manifest
	for _, s := range run.Series {
		mean := stats.Average(s.Values)
		rows.Row(night+1, s.Table, s.Target, s.Case, s.Sampler, s.Metric, s.Variable, s.Label, s.Iteration, mean.Count, mean.Mean, mean.MCSE)
	}
	for _, c := range m.CellTimes {
		total := c.Total()
		rows.Row(night+1, c.Stage, c.Target, sortedCase(c.Case), c.Sampler, timeMetric, "", "", nil, total.Replicates, total.Seconds/float64(total.Steps), math.NaN())
	}
	batch, err := rows.Batch()
	if err != nil {
		return err
	}
	var key []table.Value
	for _, text := range []string{run.Folder.Dir, m.Finished.UTC().Format(time.RFC3339), m.Build.ID, m.Build.Version, m.Build.Commit} {
		key = append(key, table.String(text))
	}
	return w.file.Write(key, batch)
}

// Close ends the file.
func (w TableWriter) Close() error { return w.file.Close() }
