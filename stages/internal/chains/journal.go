package chains

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/state"
)

// A journal saves a search for modes, whose coroutines are no data. It keeps the target's
// answers, and a resumed search runs again on those without calling the target.
type journal struct {
	*pipeline.Savepoint
	ctx context.Context
	job *pipeline.Job
	// keeping is not set for a noisy target, whose noise would not move on.
	keeping, saved bool

	log *pipeline.Log
	// earlier reads the answers that were saved, and pending holds those that are not yet in the log.
	earlier *bufio.Reader
	pending []byte
}

// mostPending bounds the memory of a journal.
const mostPending = 4 << 20

func newJournal(ctx context.Context, job *pipeline.Job, name string, keeping bool) *journal {
	j := &journal{Savepoint: job.Savepoint(name), ctx: ctx, job: job, keeping: keeping}
	if j.log, j.saved = j.Log("answers"), j.Load() != nil; j.saved {
		j.earlier = bufio.NewReader(j.log.Reader())
	}
	return j
}

// searchStopped is the error of a search that is no fault of its replicates.
type searchStopped struct{ error }

// answer is a [samplers.Journal].
func (j *journal) answer(dst lanes.Vec, evaluate func() error) error {
	if j.earlier != nil {
		if _, err := io.ReadFull(j.earlier, state.Bytes(dst)); err == nil {
			return nil
		}
		j.earlier = nil
	}
	failure := evaluate()
	if failure == nil && j.keeping {
		j.pending = append(j.pending, state.Bytes(dst)...)
	}
	if j.job.SaveDue() || len(j.pending) > mostPending {
		if err := cmp.Or(j.save(), j.ctx.Err()); err != nil {
			return searchStopped{err}
		}
	}
	return failure
}

func (j *journal) save() error {
	if !j.keeping {
		return nil
	}
	if _, err := j.log.Write(j.pending); err != nil {
		return err
	}
	j.pending, j.saved = j.pending[:0], true
	return j.Save(func() []byte { return nil })
}
