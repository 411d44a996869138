package lanes

// Replicates names a run of consecutive replicates of one case, one for each lane.
// With a purpose and a chain, it is the address of their random streams.
type Replicates struct {
	Seed uint64 `json:"seed"`
	// Case spells the case's values in a canonical form.
	Case  string `json:"case"`
	First int    `json:"first"`
	Count int    `json:"count"`
}
