package forward

import "context"

// Cancellable is a target whose densities wait for something else, such as another process.
type Cancellable interface {
	// Within returns the target whose densities stop waiting once ctx is done.
	Within(ctx context.Context) Target
}

// Commanded is a model that runs a command. The files that the command names are part of the model.
type Commanded interface {
	CommandFiles() []File
}

// A Fault is an error of a whole model, such as a program's crash. It stops the
// run, where a density's other errors fail only the replicates that meet them.
type Fault struct{ Err error }

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }
