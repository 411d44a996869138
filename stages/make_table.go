package stages

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// makeTable is the task of a stage in which a user's code makes a table of other tables. It gives take each of their
// Parquet parts, and writes what compute returns. If that fails, the run still publishes its other tables.
func makeTable(ctx context.Context, job *pipeline.Job, inputs []plan.TableInput, take func(input, part int, in io.Reader) error, compute func() (table.Batch, error)) error {
	next := 0
	for i, input := range inputs {
		for part := range input.Parts {
			if !job.HasInput(next) {
				job.Fail(fmt.Errorf("did not run, since the table %s could not be made", input.Name))
				return nil
			}
			if err := take(i, part, job.Input(next)); err != nil {
				return err
			}
			next++
		}
	}
	rows, err := compute()
	if err == nil && len(rows.Schema()) == 0 {
		err = errors.New("its table has no columns")
	}
	if err != nil {
		job.Fail(err)
		return ctx.Err()
	}
	return run.WriteWhole(job, rows)
}
