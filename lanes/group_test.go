package lanes_test

import (
	"iter"

	"github.com/roadrunner/roadrunner/internal/kernel/description"
)

// runGroup runs the description on one group of lanes, and reports whether none
// panicked. Each lane pauses at every exchange until all have offered their value.
func runGroup(d pair, operands []*operand, first, width int) bool {
	sound := true
	offered, exchanged := make([]float64, d.group), make([]float64, d.group)
	resume := make([]func() (float64, bool), d.group)
	for i := range resume {
		resume[i], _ = iter.Pull(func(yield func(float64) bool) {
			var exchange func(x float64, by int) float64
			exchange = func(x float64, by int) float64 {
				yield(x)
				description.Exchange = exchange
				return exchanged[(i+by)%d.group]
			}
			description.Exchange = exchange
			if _, panicked := runOriginal(d, operands, first+i, width); panicked != nil {
				sound = false
			}
		})
	}
	for running := true; running; copy(exchanged, offered) {
		for i := range resume {
			offered[i], running = resume[i]()
		}
	}
	return sound
}
