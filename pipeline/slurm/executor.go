// Package slurm runs a pipeline's tasks as Slurm job arrays, over a file system
// that the nodes share. It needs sbatch, squeue and scancel, and no accounting.
//
// Each array has a folder in the cache, named like its jobs, so a later run can
// take over the jobs of one that died:
//
//	slurm/runner-BUILD/runner     the copy of this program that the nodes run
//	slurm/runner-ID/job.sh        the batch script
//	slurm/runner-ID/N.orders      what job N is to run
//	slurm/runner-ID/N.report      a line for each order that it has finished
//	slurm/runner-ID/N.log         its output
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/roadrunner/roadrunner/pipeline"
)

// The defaults of [Options].
const (
	DefaultPack    = 30 * time.Second
	DefaultMaxJobs = 500
)

// Options say how to submit jobs. Those left empty take the cluster's defaults.
type Options struct {
	// Partition, Account, Time and Memory are spelt as sbatch takes them.
	Partition, Account, Time, Memory string
	// Extra holds further options of sbatch.
	Extra []string
	// Pack is the estimated time of the tasks that share a job.
	Pack time.Duration
	// MaxJobs limits the jobs that are queued or running at once.
	MaxJobs int
	// Notify, if set, is told of retries and of reasons for waiting.
	Notify func(message string)
}

// An Executor is a [pipeline.Executor] for one run.
type Executor struct {
	options  Options
	pace     pace
	requests chan *request
}

// A pace holds the executor's delays.
type pace struct {
	// gather is the lull after which the orders that have come are submitted together.
	gather time.Duration
	// The queue is polled more slowly the longer nothing has happened.
	fastestPoll, slowestPoll time.Duration
	// patience is how long the cluster may be unreachable, or take no job at all.
	patience time.Duration
}

// A request is an order whose caller is waiting.
type request struct {
	pipeline.Order
	arrived time.Time
	losses  int
	reply   chan error
}

// New returns an executor, or an error if it could not work here.
func New(options Options) (*Executor, error) {
	if options.Pack < 0 || options.MaxJobs < 0 {
		return nil, errors.New("the time packed into a Slurm job and the number of jobs must be positive")
	}
	options.Pack = cmp.Or(options.Pack, DefaultPack)
	options.MaxJobs = cmp.Or(options.MaxJobs, DefaultMaxJobs)
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("the slurm executor needs %s on the PATH: run on a cluster's login node", program)
		}
	}
	return &Executor{
		options:  options,
		pace:     pace{100 * time.Millisecond, 500 * time.Millisecond, 15 * time.Second, 30 * time.Minute},
		requests: make(chan *request),
	}, nil
}

// Slots is large, so that there are enough small tasks at hand to fill jobs.
func (*Executor) Slots() int { return 10_000 }

// Execute waits until a job has run the order.
func (e *Executor) Execute(ctx context.Context, order pipeline.Order) error {
	r := &request{Order: order, arrived: time.Now(), reply: make(chan error, 1)}
	select {
	case e.requests <- r:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case err := <-r.reply:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Serve submits and watches jobs until ctx ends, and then cancels those that are left.
func (e *Executor) Serve(ctx context.Context, cache *pipeline.Cache) error {
	d, err := newDispatcher(e.options, e.pace, cache.Dir())
	if err != nil {
		return err
	}
	err = d.serve(ctx, e.requests)
	if ctx.Err() != nil {
		err = nil // Whatever ended the run is the error to tell.
	}
	d.stop(context.WithoutCancel(ctx))
	return err
}
