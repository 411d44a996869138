package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// An Order is a task whose inputs are ready: all that a process needs to run it.
type Order struct {
	Key    string          `json:"key"`
	Kind   string          `json:"kind"`
	Spec   json.RawMessage `json:"spec"`
	Inputs []Stored        `json:"inputs,omitempty"`
	Files  []DataFile      `json:"files,omitempty"`
	Label  string          `json:"label"`
	Cost   float64         `json:"cost"`
	Round  string          `json:"round,omitempty"`
	Force  bool            `json:"force,omitempty"`
	// Family names the task's savepoints. It is the key, unless the task is extendable.
	Family     string `json:"family"`
	Extendable bool   `json:"extendable,omitempty"`
}

// outdates reports whether work of the given round must be done again for this order.
func (o Order) outdates(round string) bool { return o.Force && (o.Round == "" || round != o.Round) }

// checkFiles fails if a data file is no longer what the order's key says.
func (o Order) checkFiles() error {
	for _, f := range o.Files {
		if err := f.checkUnchanged(); err != nil {
			return err
		}
	}
	return nil
}

// A Job is a running task's view of its inputs and outputs.
// Its methods are for one goroutine.
type Job struct {
	ctx   context.Context
	order Order
	cache *Cache
	entry *entryWriter
	input io.Closer
	surroundings

	saveDue   atomic.Bool
	saveTimer *time.Timer

	opening sync.Once
	// answers is nil until the task uses its journal.
	answers *journal
}

// surroundings are what a task has of the run that it is part of.
type surroundings struct {
	progress func(fraction float64)
	// status and cores are nil if the run is in another process.
	status func(text string)
	cores  *semaphore.Weighted
}

// Context returns the context that the task runs in.
func (j *Job) Context() context.Context { return j.ctx }

// Inputs returns the number of inputs.
func (j *Job) Inputs() int { return len(j.order.Inputs) }

// HasInput reports whether the task that input i comes from wrote it.
func (j *Job) HasInput(i int) bool { return j.order.Inputs[i].Key != "" }

// Input opens input i, and closes the one opened before: a task may have
// thousands. An error in opening it is returned by Read.
func (j *Job) Input(i int) io.Reader {
	j.closeInput()
	in, err := j.cache.open(j.order.Inputs[i])
	if err != nil {
		return failingReader{err}
	}
	j.input = in
	return in
}

// Output returns the buffered writer of the named output, which needs no
// closing. Several outputs may be written in turns.
func (j *Job) Output(name string) io.Writer { return j.entry.output(name) }

// Status says what the task is doing, in a few words.
func (j *Job) Status(text string) {
	if j.status != nil {
		j.status(text)
	}
}

// Borrow takes one of the run's jobs for a goroutine of the task, if no other task wants it.
func (j *Job) Borrow() (giveBack func(), ok bool) {
	if j.cores == nil || !j.cores.TryAcquire(1) {
		return nil, false
	}
	return func() { j.cores.Release(1) }, true
}

// Progress reports the share of the task that is done, from 0 to 1. It may fall, when the task finds more to do.
func (j *Job) Progress(fraction float64) { j.progress(fraction) }

// Tell records a message for the user.
func (j *Job) Tell(m Message) { j.entry.Messages.add(m) }

// Fail tells of a [Failure].
func (j *Job) Fail(cause error) { j.Tell(Message{Level: Failure, Text: cause.Error()}) }

// Warn tells of a [Warning].
func (j *Job) Warn(text string) { j.Tell(Message{Level: Warning, Text: text}) }

func (j *Job) closeInput() {
	if j.input != nil {
		_ = j.input.Close() // It was only read.
		j.input = nil
	}
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// Execute runs an order in this process and stores its outputs, all or none.
func (c *Cache) Execute(ctx context.Context, order Order, progress func(fraction float64)) (Result, error) {
	return c.execute(ctx, order, surroundings{progress: progress})
}

func (c *Cache) execute(ctx context.Context, order Order, around surroundings) (_ Result, err error) {
	entry, err := c.create(order.Key)
	if err != nil {
		return Result{}, err
	}
	defer entry.discard()
	job := &Job{ctx: ctx, order: order, cache: c, entry: entry, surroundings: around}
	defer job.closeInput()
	defer func() { job.answers.close(err == nil) }()
	job.saveTimer = time.AfterFunc(saveInterval, func() { job.saveDue.Store(true) })
	defer job.saveTimer.Stop()

	start := time.Now()
	if err := job.run(ctx); err != nil {
		return Result{}, err
	}
	// A task that was told to stop may have taken the interruption for a failure, or ended early.
	if err := context.Cause(ctx); err != nil {
		return Result{}, err
	}
	if err := order.checkFiles(); err != nil {
		return Result{}, err
	}
	entry.Seconds, entry.Round = time.Since(start).Seconds(), order.Round
	result, err := entry.commit()
	if err == nil && !order.Extendable {
		_ = os.RemoveAll(c.savedPath(order.Family)) // The end of the run removes what is left.
	}
	return result, err
}

func (j *Job) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
		}
	}()
	run := kinds[j.order.Kind]
	if run == nil {
		return errors.New("this program has no task of kind " + j.order.Kind)
	}
	return run(ctx, j, j.order.Spec)
}
