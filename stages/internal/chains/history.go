package chains

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// AdaptationColumns is the schema of the output [results.Adaptation].
var AdaptationColumns = table.NewSchema(column.Replicate, column.Iteration, column.Quantity, column.Region, column.Row, column.Column, column.Value)

// maxHistory is about how many rows one replicate's history may have. A history
// holds covariances, so in 50 dimensions every iteration adds thousands.
const maxHistory = 2_000_000

// A historyKeeper notes what the sampler has learnt in a block's first replicates.
// Each has a log of its own, so that its rows end up together.
type historyKeeper struct {
	stride int
	logs   []historyLog
}

type historyLog struct {
	*pipeline.Log
	// pending holds the entries that are not yet in the log, each after its length.
	pending []byte
}

// pendingBytes is how much of a history is written at a time.
const pendingBytes = 64 << 10

// An entry is what a replicate had learnt at one iteration.
type entry struct {
	iteration  int
	quantities []samplers.Quantity
}

func (e *entry) Code(c *state.Coder) {
	c.Ints(&e.iteration)
	state.List(c, &e.quantities, func(q *samplers.Quantity, c *state.Coder) {
		c.Text(&q.Name)
		c.Ints(&q.Region, &q.Row, &q.Column)
		c.Floats(&q.Value)
	})
}

// learnt returns the present entry of the block's i-th replicate. In a fit, it is that of its first chain.
func (b *block) learnt(i int) *entry {
	lane, _ := b.LanesOf(i)
	return &entry{b.Iteration / b.Stride(), b.Sampler.(samplers.Adaptive).Adaptation(lane)}
}

func newHistoryKeeper(b *block, kept int) *historyKeeper {
	w := b.worker
	rows := w.Iterations() / w.Keep.Thin * len(b.learnt(0).quantities)
	k := &historyKeeper{stride: w.Keep.Thin * (1 + rows/maxHistory)}
	for i := range kept {
		k.logs = append(k.logs, historyLog{Log: b.savepoint.Log(fmt.Sprint("history", i))})
	}
	return k
}

func (k *historyKeeper) watch(b *block) error {
	if b.iteration%k.stride != 0 {
		return nil
	}
	if k.stride > 1 {
		defer b.stopwatch.pause()()
	}
	for i := range k.logs {
		log := &k.logs[i]
		if b.iteration <= b.spans[i].last {
			log.add(b.learnt(i))
		}
		if len(log.pending) >= pendingBytes {
			if _, err := log.Write(log.pending); err != nil {
				return err
			}
			log.pending = log.pending[:0]
		}
	}
	return nil
}

func (l *historyLog) add(e *entry) {
	data := state.Append(nil, e)
	l.pending = append(binary.AppendUvarint(l.pending, uint64(len(data))), data...)
}

// retire notes the last entry of a replicate whose budget has run out, unless the log ends with that of its last kept step.
func (k *historyKeeper) retire(b *block, i int) {
	if i < len(k.logs) && b.iteration%k.stride != 0 {
		k.logs[i].add(b.learnt(i))
	}
}

func (k *historyKeeper) Code(c *state.Coder) {
	c.Ints(&k.stride)
	for i := range k.logs {
		c.Bytes(&k.logs[i].pending)
	}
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
	for i, log := range k.logs {
		add := func(e *entry) {
			for _, q := range e.quantities {
				out.Row(b.replicates.First+i, e.iteration, q.Name, index(q.Region), index(q.Row), index(q.Column), q.Value)
			}
		}
		if err := log.read(add); err != nil {
			return err
		}
		// The last iteration is not in the log, which a longer run may go on with.
		if b.iteration%k.stride != 0 && b.meter == nil {
			add(b.learnt(i))
		}
	}
	return out.Err()
}

func (l historyLog) read(use func(*entry)) error {
	in := bufio.NewReader(io.MultiReader(l.Reader(), bytes.NewReader(l.pending)))
	for {
		length, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		data := make([]byte, length)
		if _, readErr := io.ReadFull(in, data); err != nil || readErr != nil {
			return errors.Join(err, readErr)
		}
		var e entry
		state.Restore(data, &e)
		use(&e)
	}
}
