// Package pipeline runs a graph of tasks and caches their outputs.
//
// A task is plain data: a registered kind, a spec that serialises to JSON, and
// the outputs of other tasks as its inputs. So it can be hashed into a cache
// key, or sent to another process.
//
//	var double = pipeline.Register("double", func(ctx context.Context, job *pipeline.Job, spec Spec) error {
//		... read job.Input(0), write job.Output("twice") ...
//	})
//
//	task := double.Task(Spec{...}, earlier.Output("numbers"))
package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// A Task is one piece of work. Make it with [Kind.Task], and set its other
// fields before it is run. A Task belongs to a single call of [Run] or [Preview].
type Task struct {
	// Files are the data files that the task reads. Their contents are part of
	// its key and their paths are not, even where the spec holds them.
	Files []setting.File
	// FilesByName keeps the files' names in the key, for a program that finds them by those.
	FilesByName bool
	// CommandFiles are named in a command that the task runs. Their contents are part
	// of its key too, and the spec counts as it is.
	CommandFiles []setting.File
	// Cost estimates the seconds that the task takes on one core.
	Cost float64
	// Label names the task in messages.
	Label string
	// Group names what a preview sums the task under.
	Group string
	// Account names what the task's time and Steps are summed under, within its group.
	Account string
	// Steps counts the task's units of work, so that a time can be given per step.
	Steps int64
	// Volatile marks a task that depends on something that its key cannot
	// cover. Its outputs are reused only to resume an unfinished run.
	Volatile bool
	// Local keeps the task in this process, whatever the executor.
	Local bool

	kind string
	spec json.RawMessage
	// common is the spec that an extendable task shares with its family.
	common json.RawMessage
	inputs []Output
	err    error
	state
}

// AddInput gives the task one more input, after those that it has.
func (t *Task) AddInput(input Output) { t.inputs = append(slices.Clip(t.inputs), input) }

// An Output names one of the files that a task writes.
type Output struct {
	task *Task
	name string
}

// Output returns the task's output of this name, to be another task's input.
// An output that the task does not write is empty.
func (t *Task) Output(name string) Output { return Output{t, name} }

// A Kind makes tasks whose spec is an S.
type Kind[S any] struct{ name string }

type runFunc func(context.Context, *Job, json.RawMessage) error

var kinds = map[string]runFunc{}

// Register names the function that runs a kind of task. Call it while the
// program initialises, so that worker processes know the kind too.
//
// The outputs must depend only on the spec, the inputs and the files. An error
// stops the whole run; [Job.Fail] reports a failure that should not.
func Register[S any](name string, run func(ctx context.Context, job *Job, spec S) error) Kind[S] {
	if kinds[name] != nil {
		panic(fmt.Sprintf("pipeline: the task kind %q is registered twice", name))
	}
	kinds[name] = func(ctx context.Context, job *Job, encoded json.RawMessage) error {
		var spec S
		if err := json.Unmarshal(encoded, &spec); err != nil {
			return fmt.Errorf("decoding the task: %w", err)
		}
		return run(ctx, job, spec)
	}
	return Kind[S]{name}
}

// Extendable puts the task in a family of tasks that differ only in how far they go, and whose
// specs have all of common in common. They share their savepoints, which stay when a task ends.
func (k Kind[S]) Extendable(t *Task, common S) {
	encoded, err := json.Marshal(common)
	t.common, t.err = encoded, errors.Join(t.err, err)
}

// Task returns a task of this kind. If the spec cannot be serialised, running it fails.
func (k Kind[S]) Task(spec S, inputs ...Output) *Task {
	encoded, err := json.Marshal(spec)
	return &Task{Label: k.name, kind: k.name, spec: encoded, inputs: inputs, err: err}
}
