package samplers

import "github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"

func init() {
	Register("mala", "The Metropolis-adjusted Langevin algorithm: a random walk that drifts uphill. It needs gradients.",
		// That acceptance is best in many dimensions (Roberts and Rosenthal 1998).
		func() Algorithm { return &MALA{Hamiltonian{Metric: string(hamiltonian.LowRank), Acceptance: 0.574}} })
}

// MALA is the Metropolis-adjusted Langevin algorithm (Roberts and Tweedie 1996). Its proposal,
// y ~ N(x + ε²M⁻¹∇ln π(x)/2, ε²M⁻¹), is one leapfrog step, and its Hastings ratio is the change in energy.
type MALA struct{ Hamiltonian }

// Cost implements [Costly].
func (*MALA) Cost(int) (evaluations, work float64) { return gradientCosts(1) }

// Start implements [Algorithm].
func (a *MALA) Start(b *Block) (Sampler, error) { return (&HMC{a.Hamiltonian, 1}).Start(b) }
