package pipeline

import "time"

// A Timing is what a task measured of the part of its own work that matters to its user.
type Timing struct {
	Own time.Duration `json:"nanoseconds"`
	// Wall marks wall time. Any other is CPU time.
	Wall bool `json:"wall,omitempty"`
	// Repeats counts the like pieces of work that were timed, and Steps the steps of them all.
	Repeats int   `json:"repeats"`
	Steps   int64 `json:"steps"`
}

// AddTiming adds to the task's timing, which is cached with its outputs.
func (j *Job) AddTiming(t Timing) {
	sum := &j.entry.Timing
	*sum = Timing{sum.Own + t.Own, sum.Wall || t.Wall, sum.Repeats + t.Repeats, sum.Steps + t.Steps}
}

// Timing returns what a finished task measured, whenever and wherever it ran.
func (t *Task) Timing() Timing { return t.timing }
