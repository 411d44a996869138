package chains

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// MaxBytes is the most memory that a block may take, and so a replicate. A block keeps to it on disk too, if it can.
const MaxBytes = 1e9

// width is the fastest number of lanes, or fewer if they would crowd the memory or the disk.
func (s Shard) width(target forward.Target) int {
	onDisk := MaxBytes / s.SpooledBytes(target)
	fastest := samplers.Width(forward.SpaceOf(target).Dimension())
	switch {
	case s.Fit != nil && s.Fit.Automatic:
		// Each replicate takes as many attempts as it needs.
		return 1
	case s.Budget && (s.budget().Paced || !s.canRestart(target)):
		return 1
	case s.Fit != nil:
		fastest /= len(s.Starts)
	}
	return int(max(min(float64(fastest), onDisk, MaxBytes/s.LaneBytes(target)), 1))
}

// SpooledBytes is the size of the draws that a replicate holds on disk while it runs.
func (s Shard) SpooledBytes(target forward.Target) float64 {
	perStep := float64(len(spooledVariables(s.Recorded)))
	if s.Keep.Draws {
		perStep += float64(1+len(target.Variables())) / float64(s.Keep.Thin)
	}
	return 8 * perStep * float64(s.Kept()) * float64(len(s.Starts))
}

// loneSeconds is about what am's step costs more in a lane that runs on its own.
const loneSeconds = 150e-9

// padded returns the width of a block for count replicates. Those that do not fill a
// vector run one at a time, so spare lanes save time unless the target is costly.
func (s Shard) padded(target forward.Target, count int) int {
	traits := forward.TraitsOf(target)
	if !traits.Vectorised || s.Fit != nil || lanes.Whole(count) == count {
		return count
	}
	width := min(lanes.Whole(count), s.width(target))
	evaluations, work := samplers.Cost(s.Algorithm(), forward.SpaceOf(target).Dimension())
	if float64(width-count)*evaluations*traits.Seconds > float64(count%lanes.GroupSize)*work*loneSeconds {
		return count
	}
	return width
}

// LaneBytes estimates the memory of one replicate while it runs.
func (s Shard) LaneBytes(target forward.Target) float64 {
	// How many times each variable is held: in a chain's totals, in its page of draws, and in a summary.
	const inTotals, inPage, inSummary = 8, 17, 3
	perChain := inTotals
	if s.Keep.Draws {
		perChain += inPage
	}
	bytes := float64(8 * len(target.Variables()) * (perChain*len(s.Starts) + inSummary*len(s.Checkpoints)))
	lanes, run := 1, samplers.Extent{Dimension: forward.SpaceOf(target).Dimension(), Chains: len(s.Starts), Iterations: s.Iterations()}
	if s.Fit != nil {
		lanes, run.Chains = run.Chains, 1
	}
	traits := forward.TraitsOf(target)
	if samplers.IsLinear(s.Algorithm()) {
		traits.LaneBytes += traits.GradientLaneBytes
	}
	return bytes + float64(float64(lanes)*(traits.LaneBytes+samplers.Footprint(s.Algorithm(), run)))
}
