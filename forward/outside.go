package forward

import "context"

// A Host is the task in which a density runs, as one that waits for another process sees it.
type Host interface {
	// Context ends when the density must stop waiting.
	Context() context.Context
	// Borrow takes one of the run's jobs, if one is idle.
	Borrow() (giveBack func(), ok bool)
	// Record writes an answer down, and Recall returns it once the task has been killed and resumed, or else nil.
	Record(question, answer []byte) error
	Recall(question []byte) []byte
	// Evaluated tells that so many points have been evaluated, with the highest of their log densities.
	Evaluated(points int, best float64)
}

// Hosted is a target whose densities wait for another process.
type Hosted interface {
	// In returns the target whose densities run in the host. Until then they run [Alone].
	In(host Host) Target
}

// In returns the target as it runs in the host.
func In(host Host, target Target) Target {
	if hosted, ok := target.(Hosted); ok {
		return hosted.In(host)
	}
	return target
}

// Alone is the host outside any task. It has no jobs to lend, and keeps nothing.
type Alone struct{}

// Context implements [Host].
func (Alone) Context() context.Context { return context.Background() }

// Borrow implements [Host].
func (Alone) Borrow() (giveBack func(), ok bool) { return nil, false }

// Record implements [Host].
func (Alone) Record(_, _ []byte) error { return nil }

// Recall implements [Host].
func (Alone) Recall([]byte) []byte { return nil }

// Evaluated implements [Host].
func (Alone) Evaluated(int, float64) {}

// Commanded is a model that runs a command. The files that the command names are part of the model.
type Commanded interface {
	CommandFiles() []File
}

// A Fault is an error of a whole model, such as a program's crash. It stops the
// run, where a density's other errors fail only the replicates that meet them.
type Fault struct{ Err error }

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }
