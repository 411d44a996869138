package samplers

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// Learning is the settings of a sampler whose proposals follow the states' moments.
// From step t0 + 1, a proposal with initial covariance C0 that has seen n states,
// with scatter matrix S, has the covariance
//
//	C = (ν·C0 + s_d·S) / (ν + max(n - 1, 0)),   s_d = 2.38²/d.
type Learning struct {
	RWM
	AdaptAfter int     `json:"adapt_after" min:"0" help:"t0: the steps up to this one use the initial proposals."`
	PriorCount float64 `json:"prior_count" min:"0.000001" help:"How many states an initial covariance counts for."`
}

func defaultLearning() Learning { return Learning{AdaptAfter: 100, PriorCount: 10} }

// A delay holds back what a sampler learns until the step t0 has been made.
type delay struct {
	t0   int
	over bool
}

func (a *Learning) newDelay(b *Block) delay { return delay{t0: b.Iteration + a.AdaptAfter} }

func (d *delay) update(b *Block) { d.over = b.Iteration >= d.t0 }

func (d *delay) Code(c *state.Coder) {
	c.Ints(&d.t0)
	c.Bools(&d.over)
}

// OptimalScale is s_d, which is best for a normal target (Gelman, Roberts and Gilks 1996).
func OptimalScale(d int) float64 { return 2.38 * 2.38 / float64(d) }

// Moments holds running means and covariances of the states, as the normals of the proposals that they give.
type Moments struct {
	*lanes.Normals
	// weights says how much the next state counts for each normal. All start at 1.
	weights *lanes.Mat
	// lostDegrees is the degrees of freedom that each normal's mean costs.
	lostDegrees []float64
	// priorCount is ν, and scale is s_d.
	priorCount, scale float64
	scratch           *lanes.Mat
}

// newMoments returns moments of no states, whose proposals are the initial ones. These
// also count for the steps of the warm-up that gave them.
func (a *Learning) newMoments(b *Block, g *Guess, initial *lanes.Normals) *Moments {
	return NewMoments(b, initial, a.PriorCount+float64(g.Steps)/float64(initial.Count), OptimalScale(b.Dimension))
}

// NewMoments returns moments of no states, whose proposals are the initial ones.
func NewMoments(b *Block, initial *lanes.Normals, priorCount, scale float64) *Moments {
	ones := slices.Repeat([]float64{1}, initial.Count)
	m := &Moments{
		Normals: initial.Clone(), weights: lanes.Repeat(ones, b.Width), lostDegrees: ones,
		priorCount: priorCount, scale: scale, scratch: b.Mat(2 * b.Dimension),
	}
	for k := range m.Count {
		m.Refactor(k, m.priorCount/m.scale)
	}
	return m
}

// Add makes a rank-one update of each normal by the state x, with that normal's weight.
func (m *Moments) Add(x *lanes.Mat) {
	kernel.RankOneUpdate(m.Mat, x, m.weights, m.scratch, m.lostDegrees, m.priorCount, m.scale)
}

// states returns one lane's normals with the states' own covariances, in place of the proposals'.
func (m *Moments) states(lane int) *lanes.Normals {
	normals := m.Lane(lane)
	for k := range normals.Count {
		normals.Divisor(k)[0] *= m.scale
	}
	return normals
}
