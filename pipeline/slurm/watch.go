package slurm

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/roadrunner/roadrunner/pipeline"
)

// retries is how often an order is sent again after its job died while running it.
const retries = 3

// A job is one element of an array.
type job struct {
	files
	// keys are those of the orders that have not been reported yet, in the job's order.
	keys     []string
	reported int
	waiting  map[string]*request
	adopted  bool
	// unconfirmed is set while neither sbatch nor the queue has shown that the job exists.
	unconfirmed bool
}

func newJob(f files, orders []pipeline.Order) *job {
	j := &job{files: f, waiting: map[string]*request{}}
	for _, order := range orders {
		j.keys = append(j.keys, order.Key)
	}
	return j
}

func arrayNames(jobs []*job) []string {
	var names []string
	for _, j := range jobs {
		names = append(names, j.id().name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// poll answers the requests that have been run, and takes back those whose
// jobs have died. It reports whether it answered any.
func (d *dispatcher) poll(ctx context.Context) (answered bool, err error) {
	if len(d.jobs) == 0 {
		return false, nil
	}
	// The queue is read before the reports, so an ended job's report is whole.
	queue, err := d.clusters.squeue(ctx, arrayNames(d.jobs))
	if err != nil {
		return false, d.endure(ctx, &d.unreachable, err)
	}
	d.unreachable = time.Time{}
	d.jobs = slices.DeleteFunc(d.jobs, func(j *job) bool {
		status := queue[j.id()]
		if j.unconfirmed && status.state != "" {
			j.unconfirmed, d.refused = false, time.Time{}
		}
		if status.state == "PENDING" {
			if status.heldUp() {
				d.tell("Slurm jobs are waiting for the reason %s", status.reason)
			}
			return false
		}
		answered = d.answer(j) || answered
		if status.ended() {
			d.retry(j, status.state)
		}
		return len(j.keys) == 0
	})
	return answered, nil
}

func (d *dispatcher) answer(j *job) bool {
	lines := j.readReport()
	lines = lines[min(j.reported, len(lines)):]
	lines = lines[:min(len(lines), len(j.keys))]
	for _, line := range lines {
		key := j.keys[0]
		j.keys, j.reported, d.lastEvent = j.keys[1:], j.reported+1, time.Now()
		delete(d.holders, key)
		switch r := j.waiting[key]; {
		case r == nil:
			d.finished[key] = line.Error == ""
		case line.Error == "":
			r.reply <- nil
		case j.adopted:
			d.pending = append(d.pending, r) // The cause may have been mended since.
		default:
			d.fail(r, j, line.Error)
		}
	}
	return len(lines) > 0
}

// retry takes back the orders of a job that has ended. Only the one that it
// was running can be to blame.
func (d *dispatcher) retry(j *job, state string) {
	if state == "" {
		state = "no longer in the queue"
	}
	var again []*request
	for i, key := range j.keys {
		delete(d.holders, key)
		r := j.waiting[key]
		if r == nil {
			continue
		}
		if i == 0 && state != "PREEMPTED" && !j.unconfirmed {
			r.losses++
		}
		if r.losses > retries {
			d.fail(r, j, fmt.Sprintf("its Slurm job ended early %d times (%s); check the limits on time and memory", r.losses, state))
		} else {
			again = append(again, r)
		}
	}
	if len(again) > 0 && !d.keepLogs && !j.unconfirmed {
		d.tell("Slurm job %s ended early (%s): submitting its unfinished tasks again", j.id(), state)
		d.lastEvent = time.Now()
	}
	j.keys, d.pending = nil, append(again, d.pending...)
}

func (d *dispatcher) fail(r *request, j *job, cause string) {
	d.keepLogs = true
	r.reply <- fmt.Errorf("%s\n%s", cause, j.logTail())
}
