package lanes

import "fmt"

// Replicates says which replicates of one case a block's lanes belong to. With a
// purpose and a chain, it is the address of their random streams.
type Replicates struct {
	Seed uint64 `json:"seed"`
	// Case spells the case's values in a canonical form.
	Case string `json:"case"`
	// The block has Count consecutive lanes of the case, from First on.
	First int `json:"first"`
	Count int `json:"count"`
	// Chains, if above 1, is how many adjacent lanes each replicate takes, one for each of
	// its chains. They share the replicate's streams, and so any data that it simulates.
	Chains int `json:"chains,omitempty"`
}

// Replicate returns the number of the replicate that a lane of the block belongs to.
func (r Replicates) Replicate(lane int) int { return (r.First + lane) / max(r.Chains, 1) }

// Lane returns the block of one of r's lanes.
func (r Replicates) Lane(lane int) Replicates {
	r.First, r.Count = r.First+lane, 1
	return r
}

// OfChains returns an address under which no two lanes share a stream, for the chains' moves and noise.
func (r Replicates) OfChains() Replicates {
	if r.Chains > 1 {
		r.Case, r.Chains = fmt.Sprintf("%s in %d chains", r.Case, r.Chains), 0
	}
	return r
}
