package cells

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// A Holding adds up the bytes that the cases of one stage take for as long as the plan lives.
type Holding float64

// Add takes in one more case, or fails with the advice to give fewer of what makes it large.
func (h *Holding) Add(bytes float64, large string) error {
	switch *h += Holding(bytes); {
	case bytes > chains.MaxBytes:
		return fmt.Errorf("would take %s of memory, and the limit is %s; give fewer %s", gigabytes(bytes), gigabytes(chains.MaxBytes), large)
	case *h > chains.MaxBytes:
		return fmt.Errorf("the stage's cases would together take more memory than the limit of %s; give fewer cases, or fewer %s", gigabytes(chains.MaxBytes), large)
	}
	return nil
}

// gigabytes rounds up, so that a size beyond the limit never reads as the limit.
func gigabytes(bytes float64) string { return fmt.Sprintf("%g GB", math.Ceil(bytes/1e8)/10) }

// maxPlanned bounds the checkpoints and the numbers in the starts, over all the cells of a stage.
const maxPlanned = 20_000_000

// CheckPlanned refuses so many cells with settings of this size.
func CheckPlanned(settings chains.Settings, cells int) error {
	starts := len(settings.Starts) * max(len(settings.Starts[0]), 1)
	if size := cells * (starts + len(settings.Checkpoints)); size > maxPlanned {
		return setting.Errorf("from", "gives %d cells, whose starts and checkpoints would come to %d numbers, and the limit is %d; give fewer cases, chains or checkpoints", cells, size, maxPlanned)
	}
	return nil
}
