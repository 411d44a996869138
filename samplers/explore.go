package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
	"github.com/roadrunner/roadrunner/samplers/internal/smc"
)

// A particleSearch is what one lane's particles found, on their way from the reference to the target.
type particleSearch struct {
	// starts are diverse points to climb from, the highest first.
	starts []modes.Point
	// cloud is one particle, with the standard deviations of all.
	cloud modes.Mode
	spent int
}

// mostParticleBytes bounds the memory of the particles' density. A target with larger matrices is left to the climbs.
const mostParticleBytes = 400e6

// explore runs tempered SMC for each lane on its own, with about so many evaluations, and keeps so many starts.
// A lane's particles are the lanes of a density of their own, so even one replicate fills the vectors.
func (b *Block) explore(evaluations, starts int) []particleSearch {
	searches := make([]particleSearch, b.Width)
	if smc.Width*b.traits.LaneBytes > mostParticleBytes {
		return searches
	}
	for i := 0; i < b.Width/max(b.replicates.Chains, 1) && smc.Affords(evaluations, b.Dimension); i++ {
		first, end := b.LanesOf(i)
		particles := b.replicates
		particles.First, particles.Count, particles.Chains = b.replicates.Replicate(first)*smc.Width, smc.Width, smc.Width
		wide, err := b.openParticles(particles)
		if err != nil {
			b.Fail(err)
			break
		}
		// Where nothing says how far a parameter may go, the climbs cover as much.
		for lane := first; lane < end && slices.Min(wide.spreads) != cautious; lane++ {
			searches[lane] = wide.explore(particles.OfChains(), lane-first, evaluations, starts)
			b.extra[lane] += float64(searches[lane].spent)
		}
		b.Fail(wide.target.Close())
	}
	return searches
}

// A particleTarget is the target and the reference of one replicate, for [smc.Width] particles at a time.
type particleTarget struct {
	*reference
	block  *Block
	target *forward.Transformed
}

func (b *Block) openParticles(particles lanes.Replicates) (*particleTarget, error) {
	target, err := forward.Open(b.source, particles)
	if err != nil {
		return nil, err
	}
	return &particleTarget{newReference(b.source, particles.Count), b, target.Through(target.Space().Unconstrained())}, nil
}

func (t *particleTarget) explore(particles lanes.Replicates, chain, evaluations, starts int) (e particleSearch) {
	random, priorStream := particles.Streams("particles", chain), particles.Lane(0).Streams("prior", chain)
	d := t.block.Dimension
	u, logJacobian := lanes.NewMat(d, smc.Width), lanes.NewVec(smc.Width, 0)
	population := smc.Run(smc.Problem{
		Dimension: d, Random: random,
		Draw: func(v *lanes.Mat) { t.draw(v, random, priorStream) },
		Evaluate: func(logReference, logTarget lanes.Vec, v *lanes.Mat) bool {
			t.Forward(u, logJacobian, v)
			t.logDensity(logReference, v, u)
			t.block.ask(t.target, logTarget, u)
			lanes.Add(logTarget, logTarget, logJacobian)
			e.spent += smc.Width
			return t.block.err == nil
		},
	}, evaluations)
	if population == nil {
		return e
	}
	for _, x := range population.Diverse(starts) {
		e.starts = append(e.starts, t.point(x.U, x.LogTarget))
	}
	if t.block.traits.Noisy {
		e.cloud = t.cloudOf(population.Particles)
	}
	return e
}

// cloudOf stands in for a mode where the density is too noisy to climb.
func (t *particleTarget) cloudOf(particles []smc.Particle) modes.Mode {
	cloud, spreads := modes.Mode{Factor: linalg.Identity(len(t.spreads))}, make([]stats.Moments, len(t.spreads))
	for _, x := range particles {
		cloud.Point = t.point(x.U, x.LogTarget)
		for i, v := range cloud.X {
			spreads[i].Add(v)
		}
	}
	for i, spread := range spreads {
		if sd := math.Sqrt(spread.Variance()); sd > 0 {
			cloud.Factor[i][i] = sd
		}
	}
	return cloud
}
