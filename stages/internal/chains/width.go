package chains

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

const (
	// MaxBytes is the most memory that a block may take, and so a replicate.
	MaxBytes = 1e9
	// maxSpooled is how many numbers a block should hold on disk: 1 GB.
	maxSpooled = 1 << 27
)

// width is the fastest number of lanes, or fewer if they would crowd the memory or the disk.
func (s Shard) width(target forward.Target) int {
	perStep := float64(len(spooledVariables(s.Recorded)))
	if s.Keep.Draws {
		perStep += float64(1+len(target.Variables())) / float64(s.Keep.Thin)
	}
	onDisk := maxSpooled / (perStep * float64(s.Kept()) * float64(len(s.Starts)))
	fastest := samplers.Width(forward.SpaceOf(target).Dimension())
	return int(max(min(float64(fastest), onDisk, MaxBytes/s.LaneBytes(target)), 1))
}

// loneSeconds is about what am's step costs more in a lane that runs on its own.
const loneSeconds = 150e-9

// padded returns the width of a block for count replicates. Those that do not fill a
// vector run one at a time, so spare lanes save time unless the target is costly.
func (s Shard) padded(target forward.Target, count int) int {
	if _, ok := target.(forward.Vectorised); !ok || lanes.Whole(count) == count {
		return count
	}
	width := min(lanes.Whole(count), s.width(target))
	evaluations, work := samplers.Cost(s.Algorithm(), forward.SpaceOf(target).Dimension())
	costly, ok := target.(forward.Costly)
	if ok && float64(width-count)*evaluations*costly.Seconds() > float64(count%lanes.GroupSize)*work*loneSeconds {
		return count
	}
	return width
}

// LaneBytes estimates the memory of one replicate while it runs.
func (s Shard) LaneBytes(target forward.Target) float64 {
	// How many times each variable is held: in a chain's totals, in its page of draws, and in a snapshot.
	const inTotals, inPage, inSnapshot = 8, 17, 3
	perChain := inTotals
	if s.Keep.Draws {
		perChain += inPage
	}
	bytes := float64(8 * len(target.Variables()) * (perChain*len(s.Starts) + inSnapshot*len(s.Checkpoints)))
	if large, ok := target.(forward.LargeLanes); ok {
		bytes += large.LaneBytes()
	}
	return bytes + samplers.Footprint(s.Algorithm(), samplers.Extent{
		Dimension: forward.SpaceOf(target).Dimension(), Chains: len(s.Starts), Iterations: s.Iterations(),
	})
}
