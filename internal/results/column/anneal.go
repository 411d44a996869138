package column

import "github.com/roadrunner/roadrunner/internal/table"

// The further columns of an anneal stage's tables. Those that stand beside a
// model's variables have names that a model is unlikely to use.
const (
	Optima         = table.Int("optima")
	FirstShare     = table.Float("share_at_first")
	Flagged        = table.Int("flagged")
	Theorems       = table.Text("theorems")
	Gamma0         = table.Float("gamma0")
	Optimum        = table.Int("optimum")
	ReplicateShare = table.Float("replicate_share")
	HessianWeight  = table.Float("hessian_weight")
	LimitShare     = table.Float("limit_share")
	OnBound        = table.Text("on_bound")
	Observations   = table.Int("observations")
	Beta           = table.Float("beta")
)
