package stages

import (
	"slices"

	"github.com/roadrunner/roadrunner/stages/internal/cells"
)

// maxKeptState is the most disk that a stage's last states may take, in bytes.
const maxKeptState = 4e9

// allowExtension has the ensembles keep their last states, so that more iterations go on from there.
//
// A run with checkpoints cannot, since more iterations move all of them, and nor can one with a budget. Nor do replicates of a few
// milliseconds, which are as quickly run again as saved, and whose shards change as they grow.
func allowExtension(ensembles []*cells.Ensemble) {
	worthIt := slices.DeleteFunc(slices.Clone(ensembles), func(e *cells.Ensemble) bool {
		return len(e.Checkpoints) > 1 || e.Budget || e.GivesDraws || e.ShardSize() > cells.SmallShard && !e.Target.Traits().Outside
	})
	room := float64(maxKeptState)
	for _, e := range worthIt {
		// The draws that later stages measure are not yet known, so all variables count.
		draws := float64(8 * float64(len(e.Target.Variables())) * float64(len(e.Starts)) * float64(e.Kept()))
		if bytes := float64(float64(e.Count) * (e.LaneBytes(e.Target.Target) + draws)); bytes <= room {
			e.Extendable, room = true, room-bytes
		}
	}
}
