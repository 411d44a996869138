package smc

import (
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
)

// shareOnTheRight moves particles from a normal around 10 to two narrow modes at ±20, of which the right has 70% of the
// mass. The reference's density is stated to lie around claimed.
func shareOnTheRight(t *testing.T, claimed float64) (share float64) {
	t.Helper()
	const spread, seeds = 20, 8
	for seed := range uint64(seeds) {
		random := lanes.Replicates{Seed: seed, Count: Width}.Streams("particles", 0)
		population := Run(Problem{
			Dimension: 1, Random: random,
			Draw: func(u *lanes.Mat) {
				random.Normals(u)
				lanes.Affine(u.Flat(), u.Flat(), spread, 10)
			},
			Evaluate: func(logReference, logTarget lanes.Vec, u *lanes.Mat) bool {
				for lane, x := range u.Flat() {
					z := (x - claimed) / spread
					logReference[lane] = -z * z / 2
					logTarget[lane] = max(math.Log(0.3)-50*(x+20)*(x+20), math.Log(0.7)-50*(x-20)*(x-20))
				}
				return true
			},
		}, 60_000)
		if diverse := population.Diverse(2); population.Beta != 1 || !slices.ContainsFunc(diverse, func(x Particle) bool { return x.U[0] < 0 }) {
			t.Errorf("β is %g, and the most diverse particles are %v", population.Beta, diverse)
		}
		for _, x := range population.Particles {
			if x.U[0] > 0 {
				share += 1 / float64(seeds*len(population.Particles))
			}
		}
	}
	return share
}

func TestParticlesFindBothModesWithTheirMasses(t *testing.T) {
	const tolerance = 0.04
	if share := shareOnTheRight(t, 10); math.Abs(share-0.7) > tolerance {
		t.Errorf("the right mode has %.3f of the particles", share)
	}
	if share := shareOnTheRight(t, -10); math.Abs(share-0.7) < tolerance {
		t.Errorf("the control, with the wrong reference density, has %.3f too", share)
	}
}
