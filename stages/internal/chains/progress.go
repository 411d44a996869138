package chains

import (
	"fmt"
	"math"
	"time"

	"github.com/roadrunner/roadrunner/samplers"
)

// reportProgress tells how far the steps have come. It goes back for another attempt, which takes longer than all before it.
func (b *block) reportProgress() {
	w := b.worker
	if w.traits.Outside {
		return
	}
	reached := b.iteration
	if w.Budget {
		reached = min(b.Evaluations(0), w.Length())
	}
	share := float64(reached) / float64(w.Length())
	if w.Fit != nil && b.Effort > w.Fit.FirstAttempt().Effort {
		// The earlier attempts took about a third as long as this one will.
		share = math.FMA(3, share, 1) / 4
		w.job.Status(fmt.Sprintf("attempt %d", 1+b.Effort-w.Fit.FirstAttempt().Effort))
	} else if w.Fit != nil {
		w.job.Status("")
	}
	w.job.Progress(b.shareOfShard(share))
}

func (b *block) shareOfShard(ofBlock float64) float64 {
	w := b.worker
	return math.FMA(float64(b.replicates.Count), ofBlock, float64(b.replicates.First-w.First)) / float64(w.Count)
}

// A reporter is the host of an outside target. It tells of the progress as the answers
// come, since a search or a few steps of a slow model may take hours.
type reporter struct {
	quietHost
	block *block
	// counted and best cover the evaluations of the block's replicates in this process.
	counted int
	best    float64
	told    time.Time
}

// follow turns to a block, which may be another attempt at the same replicate.
func (r *reporter) follow(b *block) {
	if r.block == nil || r.block.replicates != b.replicates {
		r.counted, r.best = 0, math.Inf(-1)
	}
	r.block = b
}

// Evaluated implements [forward.Host].
func (r *reporter) Evaluated(points int, best float64) {
	const interval = 50 * time.Millisecond
	r.counted, r.best = r.counted+points, max(r.best, best)
	b := r.block
	if b == nil || b.Run == nil || time.Since(r.told) < interval {
		return
	}
	// A resumed block knows of more evaluations than were counted, and one amid its particles of fewer.
	spent := b.earlier.evaluations
	for i := range b.replicates.Count {
		spent += b.Evaluations(i)
	}
	spent, r.told = max(spent, r.counted), time.Now()
	// What was done before a kill takes no time now, so it is no part of the share.
	r.Progress(b.shareOfShard(float64(r.counted) / (float64(r.counted) + b.evaluationsLeft(spent) + 1)))
	r.Status(fmt.Sprintf("%s, %d evaluations, best log density %.6g", b.phase(), spent, r.best))
}

func (b *block) searching() bool { return b.spans == nil }

func (b *block) phase() string {
	phase := "sampling"
	if b.searching() {
		phase = "searching"
	} else if b.iteration < b.burnIn {
		phase = "burn-in"
	}
	if b.Retries > 0 {
		phase += fmt.Sprintf(" in attempt %d", b.Retries+1)
	}
	return phase
}

// evaluationsLeft estimates those of the block's attempt, when its replicates have taken so many in all.
func (b *block) evaluationsLeft(spent int) float64 {
	w := b.worker
	if w.Budget {
		return float64(max(b.replicates.Count*w.Length()-spent, 0))
	}
	algorithm, chains := w.Algorithm(), b.replicates.Count*len(w.Starts)
	if w.Fit != nil {
		algorithm = b.Algorithm()
	}
	perStep, _ := samplers.Cost(algorithm, b.Dimension)
	left := float64(perStep * float64(chains*b.Stride()*(w.Iterations()-b.iteration)))
	if b.searching() {
		left += float64(max(chains*w.SearchLength()*b.SearchFactor()-(spent-b.earlier.evaluations), 0))
	}
	return left
}
