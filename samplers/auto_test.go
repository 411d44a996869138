package samplers

import (
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// fitMoves makes the moves that a fit adds to the mixture's, between rough guesses of lopsided's modes.
type fitMoves struct {
	// uncorrected leaves out the jump's Hastings term, and leaning makes the walk asymmetric.
	uncorrected, leaning bool

	walk *multiscaleWalk
	jump *modeJump
}

func (m fitMoves) Start(b *Block) (Sampler, error) {
	guesses := []modes.Mode{
		{Point: modes.Point{X: []float64{2, 0}}, Factor: modes.Cholesky{{2, -0.3}, {0, 1.5}}},
		{Point: modes.Point{X: []float64{-1, 0.2}}, Factor: modes.Cholesky{{0.5, 0}, {0, 0.4}}, LogMass: -1},
		{Point: modes.Point{X: []float64{0, 3}}, Factor: modes.Cholesky{{1, 0}, {0, 1}}, LogMass: -2},
	}
	found, overall := make([][]modes.Mode, b.Width), lanes.NewNormals(1, 2, b.Width)
	for lane := range found {
		found[lane] = guesses
	}
	err := forward.SetCovariance(overall, 0, setting.Isotropic(2))
	m.walk, m.jump = newMultiscaleWalk(b, &Guess{Overall: overall}), newModeJump(b, found)
	return m, err
}

func (m fitMoves) Move(b *Block) {
	c := b.Chains[0]
	m.walk.sweep(b, c)
	y := m.walk.propose(c)
	if m.leaning {
		lanes.AddScaled(y.Y.Row(0), y.Y.Row(0), m.walk.factor, 0.5)
	}
	m.jump.replace(y, c)
	if y.Weigh(b, c); !m.uncorrected {
		m.jump.correct(y)
	}
	y.Decide(c)
}

func (m fitMoves) Adapt(b *Block) { m.walk.adapt(b.Chains[0]) }

func TestAFitsJumpsAreInvariantOnlyWithTheirHastingsTerm(t *testing.T) {
	checkInvariance(t, fitMoves{}, func() float64 { return drift(t, fitMoves{uncorrected: true}) })
}

func TestAFitsWalkDriftsIfItLeans(t *testing.T) {
	if z := drift(t, fitMoves{leaning: true}); z < invarianceLimit {
		t.Errorf("the broken control passes, with z = %.1f", z)
	}
}
