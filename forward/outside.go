package forward

import "context"

// Outside is a target that another process evaluates. It spends neither time
// nor noise on a lane whose point is NaN.
type Outside interface {
	// Within returns the target whose densities stop waiting for an answer once ctx is done.
	Within(ctx context.Context) Target
}

// Volatile is a model that may change while its settings and files stay the
// same. Its results are then reused only to resume an unfinished run.
type Volatile interface {
	Volatile() bool
}

// A Fault is an error of a whole model, such as a program's crash. It stops the
// run, where a density's other errors fail only the replicates that meet them.
type Fault struct{ Err error }

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }
