package samplers

import (
	"iter"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Journal stands between a search and its target. It either calls evaluate, which fills dst, or
// fills dst as the same call did in an earlier run. A search depends on nothing but these
// answers, so that is how one resumes. An error stops the search.
type Journal func(dst lanes.Vec, evaluate func() error) error

// ask evaluates a target for a search, which counts its own evaluations.
func (b *Block) ask(target *forward.Transformed, dst lanes.Vec, u *lanes.Mat) {
	switch b.calls++; {
	case b.err != nil:
	case b.journal == nil:
		b.err = target.Evaluate(dst, u)
	default:
		b.err = b.journal(dst, func() error { return target.Evaluate(dst, u) })
	}
}

// InLockstep runs work once for each lane, as a coroutine that waits whenever it asks
// for a log density. The lanes' questions go to the target together, so each lane
// takes its own course and is charged for its own evaluations only.
func (b *Block) InLockstep(target *forward.Transformed, work func(lane int, logDensity func([]float64) float64)) {
	questions, answers := b.Mat(b.Dimension), b.Vec()
	nowhere := lanes.NewVec(b.Dimension, math.NaN())
	resume := make([]func() ([]float64, bool), b.Width)
	for lane := range resume {
		next, stop := iter.Pull(func(ask func([]float64) bool) {
			work(lane, func(x []float64) float64 {
				if !ask(x) {
					return math.NaN()
				}
				b.extra[lane]++
				return answers[lane]
			})
		})
		defer stop()
		resume[lane] = next
	}
	for b.err == nil {
		waiting := false
		for lane, next := range resume {
			x, asks := next()
			if waiting = waiting || asks; !asks {
				x = nowhere
			}
			questions.SetColumn(lane, x)
		}
		if !waiting {
			return
		}
		b.ask(target, answers, questions)
	}
}
