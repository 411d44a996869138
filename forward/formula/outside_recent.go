package formula

import (
	"cmp"

	"github.com/roadrunner/roadrunner/state"
)

// recentAnswers remembers the answers that were last got or used. Once the young generation is
// full it becomes the old one, whose answers are forgotten unless they are used again first.
// A nil one remembers nothing.
type recentAnswers struct {
	young, old map[string][]float64
	// The young generation is full when it has recentBytes, and leastCount answers.
	bytes, leastCount int
}

const recentBytes, recentPerLane = 1 << 20, 4

func (r *recentAnswers) find(point []float64) []float64 {
	if r == nil {
		return nil
	}
	key := state.Bytes(point)
	if answer := r.young[string(key)]; answer != nil {
		return answer
	}
	answer := r.old[string(key)]
	if answer != nil {
		r.add(point, answer)
	}
	return answer
}

func (r *recentAnswers) add(point, answer []float64) {
	const entryBytes = 64
	if r == nil {
		return
	}
	if r.young == nil || r.bytes > recentBytes && len(r.young) > r.leastCount {
		r.young, r.old, r.bytes = map[string][]float64{}, r.young, 0
	}
	r.young[string(state.Bytes(point))] = answer
	r.bytes += entryBytes + 8*(len(point)+len(answer))
}

// recentAnswersOf returns the memory of an outside vector, with room for a block of this width.
func (t *target) recentAnswersOf(name string, width int) *recentAnswers {
	r := cmp.Or(t.recent[name], &recentAnswers{})
	if r.leastCount = max(r.leastCount, recentPerLane*width); t.recent != nil {
		t.recent[name] = r
	}
	return r
}
