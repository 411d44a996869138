package chains

import (
	"github.com/roadrunner/roadrunner/forward"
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
