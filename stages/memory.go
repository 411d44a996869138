package stages

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// A holding adds up the bytes that the cases of one stage take for as long as the plan lives.
type holding float64

// add takes in one more case, or fails with the advice to give fewer of what makes it large.
func (h *holding) add(bytes float64, large string) error {
	if *h += holding(bytes); *h <= chains.MaxBytes {
		return nil
	} else if bytes > chains.MaxBytes {
		return fmt.Errorf("would take %s of memory, and the limit is %s; give fewer %s", gigabytes(bytes), gigabytes(chains.MaxBytes), large)
	}
	return tooMuchTogether(large)
}

func tooMuchTogether(large string) error {
	return fmt.Errorf("the stage's cases would together take more memory than the limit of %s; give fewer cases, or fewer %s", gigabytes(chains.MaxBytes), large)
}

// A survey weighs cases that show their size only once built. Taken in random
// order, a dozen of them tell of a grid that is far too large.
type survey struct {
	holding
	cases, weighed int
	// logOdds holds, for each of the stakes, the evidence that the cases do not fit.
	logOdds [len(stakes)]float64
}

// order lists the cases, the first before all others, so that it is blamed for a fault that all have.
func (s *survey) order() []int {
	order := rand.New(rand.NewPCG(1, 1)).Perm(s.cases)
	order[slices.Index(order, 0)], order[0] = order[0], 0
	return order
}

// A high stake soon tells of a grid whose cases are all large, and a low one of a grid with a few huge cases.
var stakes = [...]float64{1. / 2, 1. / 8, 1. / 32}

// add takes in one more case, and fails if all of them would clearly pass the limit. If they fit,
// a random case takes on average no more than its share of the room that is left. So the product of
// 1 + stake·(bytes/share - 1) is a supermartingale, which ever reaches the odds with a chance of at most 1/odds.
func (s *survey) add(bytes float64, large string) error {
	const odds = 1e6
	share := (chains.MaxBytes - float64(s.holding)) / float64(s.cases-s.weighed)
	// The first case is no random one.
	if s.weighed++; s.weighed > 1 && share > 0 {
		for i, stake := range stakes {
			s.logOdds[i] += math.Log1p(stake * (bytes/share - 1))
		}
	}
	if err := s.holding.add(bytes, large); err != nil || slices.Max(s.logOdds[:]) < math.Log(odds) {
		return err
	}
	return tooMuchTogether(large)
}

// gigabytes rounds up, so that a size beyond the limit never reads as the limit.
func gigabytes(bytes float64) string { return fmt.Sprintf("%g GB", math.Ceil(bytes/1e8)/10) }

// maxPlanned bounds the checkpoints and the numbers in the starts, over all the cells of a stage.
const maxPlanned = 20_000_000

// checkPlanned refuses so many cells with settings of this size.
func checkPlanned(settings chains.Settings, cells int) error {
	starts := len(settings.Starts) * max(len(settings.Starts[0]), 1)
	if size := cells * (starts + len(settings.Checkpoints)); size > maxPlanned {
		return setting.Errorf("from", "gives %d cells, whose starts and checkpoints would come to %d numbers, and the limit is %d; give fewer cases, chains or checkpoints", cells, size, maxPlanned)
	}
	return nil
}
