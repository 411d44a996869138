package chains

import (
	"math/rand/v2"
	"testing"
)

func TestAChainThatIsStillClimbingIsNoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		chains := make([][]float64, 4)
		for c := range chains {
			for range 500 {
				chains[c] = append(chains[c], -2*random.ExpFloat64())
			}
		}
		if climb := climbOf(chains); climb != 0 {
			t.Fatalf("settled chains climb by %g", climb)
		}
		if chains[2][0] = -60; climbOf(chains) == 0 {
			t.Fatal("a chain that begins far below the others passes")
		}
	}
}
