package pipeline

import (
	"math"
	"sync"
)

// Progress says how much of a run is done.
type Progress struct {
	// Ran and Cached count the finished tasks.
	Ran, Cached int
	// Done is the cost of the work done so far, with the reported shares of running tasks.
	Done float64
	// Reused is the part of Done that came from the cache, and so took no time.
	Reused float64
	// Status is what one of the running tasks last said of itself, if any has.
	Status string
}

// A meter sums progress from all tasks, and reports it one call at a time.
type meter struct {
	report func(Progress)
	mu     sync.Mutex
	total  Progress
	// speaker stands for the task whose status is shown, or is nil.
	speaker *int
}

func (m *meter) add(step Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total.Ran += step.Ran
	m.total.Cached += step.Cached
	m.total.Done += step.Done
	m.total.Reused += step.Reused
	if m.report != nil {
		m.report(m.total)
	}
}

// track returns the progress function of a task with this cost.
func (m *meter) track(cost float64) func(fraction float64) {
	// Tasks may report from their inner loops.
	const smallestStep = 1.0 / 1024
	reported := 0.0
	return func(fraction float64) {
		fraction = min(fraction, 1)
		if step := fraction - reported; math.Abs(step) >= smallestStep || fraction == 1 {
			reported = fraction
			m.add(Progress{Done: step * cost})
		}
	}
}

// listen returns the status function of a task. The first to speak is heard until it says "".
func (m *meter) listen() func(text string) {
	task := new(int)
	return func(text string) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.speaker != task && (m.speaker != nil || text == "") {
			return
		}
		if m.speaker, m.total.Status = task, text; text == "" {
			m.speaker = nil
		}
		if m.report != nil {
			m.report(m.total)
		}
	}
}
