package lanes

// Streams holds one random stream for each lane.
type Streams struct{}

// Streams opens the replicates' streams for one purpose and chain.
func (r Replicates) Streams(purpose string, chain int) *Streams { return &Streams{} }
