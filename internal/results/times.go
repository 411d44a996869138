package results

// A Time is the wall time of all that the tasks of one stage did, for one sampler or other account.
type Time struct {
	Group   string  `json:"group"`
	Account string  `json:"account,omitempty"`
	Seconds float64 `json:"seconds"`
	Steps   int64   `json:"steps,omitempty"`
}

// A Cell names one sampler on one case of a target, in a stage that runs chains.
type Cell struct {
	Stage   string `json:"stage"`
	Target  string `json:"target"`
	Case    string `json:"case"`
	Sampler string `json:"sampler"`
}

// A CellTime is the sampler's own time in a cell, with its warm-up and its evaluations
// of the target, and without metrics or writing.
type CellTime struct {
	Cell
	// Wall marks wall time, which a model in another process gets. Any other is CPU time.
	Wall bool `json:"wall,omitempty"`
	// Shards lists, in order, those in which a replicate finished.
	Shards []ShardTime `json:"shards"`
}

// A ShardTime covers the finished replicates of one shard.
type ShardTime struct {
	Seconds    float64 `json:"seconds"`
	Steps      int64   `json:"steps"`
	Replicates int     `json:"replicates"`
}

// Total sums the shards.
func (c CellTime) Total() (total ShardTime) {
	for _, s := range c.Shards {
		total = ShardTime{total.Seconds + s.Seconds, total.Steps + s.Steps, total.Replicates + s.Replicates}
	}
	return total
}
