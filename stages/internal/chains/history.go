package chains

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/samplers"
)

// AdaptationColumns is the schema of the output [results.Adaptation].
var AdaptationColumns = table.NewSchema(column.Replicate, column.Iteration, column.Quantity, column.Region, column.Row, column.Column, column.Value)

// maxHistory is about how many rows one replicate's history may have. A history
// holds covariances, so in 50 dimensions every iteration adds thousands.
const maxHistory = 2_000_000

// A historyKeeper notes what the sampler has learnt in a block's first lanes.
// Each lane's rows wait in a scratch file, so that they end up together.
type historyKeeper struct {
	sampler samplers.Adaptive
	stride  int
	lanes   []laneHistory
}

type laneHistory struct {
	file *os.File
	rows *table.Writer
}

func newHistoryKeeper(b *block, sampler samplers.Adaptive, kept int) *historyKeeper {
	w := b.worker
	rows := w.Iterations() / w.Keep.Thin * len(sampler.Adaptation(0))
	return &historyKeeper{sampler, w.Keep.Thin * (1 + rows/maxHistory), make([]laneHistory, kept)}
}

func (k *historyKeeper) watch(b *block) (err error) {
	if b.Iteration%k.stride != 0 && b.Iteration != b.worker.Iterations() {
		return nil
	}
	if k.stride > 1 {
		defer b.stopwatch.pause()()
	}
	for lane := range k.lanes {
		h := &k.lanes[lane]
		if h.file == nil {
			if h.file, err = b.worker.job.Scratch(); err != nil {
				return err
			}
			h.rows = table.NewWriter(h.file, AdaptationColumns)
		}
		for _, q := range k.sampler.Adaptation(lane) {
			h.rows.Row(b.replicates.First+lane, b.Iteration, q.Name, index(q.Region), index(q.Row), index(q.Column), q.Value)
		}
		if err := h.rows.Err(); err != nil {
			return err
		}
	}
	return nil
}

// index is null for 0, which means that the index does not apply.
func index(i int) int64 {
	if i == 0 {
		return table.NullInt
	}
	return int64(i)
}

func (k *historyKeeper) write(b *block) error {
	out := b.worker.tables[results.Adaptation]
	for _, h := range k.lanes {
		if err := h.rows.Close(); err != nil {
			return err
		}
		if _, err := h.file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		for batch, err := range table.Batches(bufio.NewReader(h.file)) {
			if err != nil {
				return err
			}
			out.Add(batch)
		}
	}
	return out.Err()
}

func (k *historyKeeper) Close() (err error) {
	for _, h := range k.lanes {
		if h.file != nil {
			err = errors.Join(err, h.file.Close())
		}
	}
	return err
}
