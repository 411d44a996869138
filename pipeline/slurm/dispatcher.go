package slurm

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/roadrunner/roadrunner/pipeline"
)

// A dispatcher is the state of Serve. One goroutine uses it.
type dispatcher struct {
	Options
	pace       pace
	clusters   clusters
	cache, dir string
	build      string

	pending []*request
	jobs    []*job
	// holders maps the key of an order to the job that has it.
	holders map[string]*job
	// finished holds the keys that adopted jobs finished before they were asked for.
	finished map[string]bool

	prepared bool
	// arraySize is the largest array that the cluster takes, or 0 if it takes none.
	arraySize int

	lastEvent time.Time
	// refused and unreachable are when sbatch and squeue began to fail.
	refused, unreachable time.Time
	told                 map[string]bool
	keepLogs             bool
}

func newDispatcher(options Options, pace pace, cache string) (*dispatcher, error) {
	build, err := pipeline.Build()
	return &dispatcher{
		Options: options, pace: pace, clusters: clustersOf(options), cache: cache, dir: filepath.Join(cache, folderName), build: build,
		holders: map[string]*job{}, finished: map[string]bool{}, told: map[string]bool{},
		lastEvent: time.Now(),
	}, err
}

func (d *dispatcher) serve(ctx context.Context, requests <-chan *request) error {
	if err := d.adopt(ctx); err != nil {
		return err
	}
	lull, poll := time.NewTimer(d.pace.gather), time.NewTimer(d.pace.fastestPoll)
	gathering := false
	for {
		select {
		case <-ctx.Done():
			return nil
		case r := <-requests:
			d.accept(r)
			gathering = true
			lull.Reset(d.pace.gather)
			continue
		case <-lull.C:
			gathering = false
		case <-poll.C:
			before := len(d.pending)
			answered, err := d.poll(ctx)
			if err != nil {
				return err
			}
			// Answers make more orders ready, which should share jobs with those that wait.
			if answered || len(d.pending) > before {
				gathering = true
				lull.Reset(d.pace.gather)
			}
		}
		if !gathering {
			if err := d.submit(ctx); err != nil {
				return err
			}
		}
		poll.Reset(min(max(time.Since(d.lastEvent)/10, d.pace.fastestPoll), d.pace.slowestPoll))
	}
}

func (d *dispatcher) accept(r *request) {
	switch holder := d.holders[r.Key]; {
	case d.finished[r.Key]:
		r.reply <- nil
	case holder != nil:
		holder.waiting[r.Key] = r
	default:
		d.pending = append(d.pending, r)
	}
}

func (d *dispatcher) track(j *job) {
	d.jobs = append(d.jobs, j)
	for _, key := range j.keys {
		d.holders[key] = j
	}
}

// stop cancels the jobs that still have work, and removes their files.
func (d *dispatcher) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, name := range arrayNames(d.jobs) {
		d.cancel(ctx, d.clusters, name)
	}
	if !d.keepLogs {
		_ = Clean(d.cache) // A job that is just ending may hold a file. The next run or gc removes it.
	}
}

// cancel keeps the files of an array that it cannot cancel, so that the next run finds it.
func (d *dispatcher) cancel(ctx context.Context, on clusters, name string) {
	if err := on.scancel(ctx, name); err != nil {
		d.keepLogs = true
		d.tell("could not cancel the Slurm jobs named %s: %v", name, err)
	}
}

// tell gives the user a message, but only once.
func (d *dispatcher) tell(format string, arguments ...any) {
	message := fmt.Sprintf(format, arguments...)
	if d.Notify != nil && !d.told[message] {
		d.told[message] = true
		d.Notify(message)
	}
}

// endure returns err once it has lasted too long. since is when it began, or zero.
func (d *dispatcher) endure(ctx context.Context, since *time.Time, err error) error {
	if ctx.Err() != nil {
		return ctx.Err() // The command was interrupted, and Slurm is not to blame.
	}
	if since.IsZero() {
		*since = time.Now()
	}
	d.tell("waiting for Slurm: %v", err)
	if time.Since(*since) > d.pace.patience {
		return fmt.Errorf("gave up after %v: %w", d.pace.patience, err)
	}
	return nil
}
