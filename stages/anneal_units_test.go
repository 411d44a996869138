package stages

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// The clusters lie 10 sds apart in v, so the maximum is that of each cluster's own normals.
func TestAnnealingFindsAMixtureInAnyUnits(t *testing.T) {
	t.Parallel()
	const rows, replicates = 100, 8
	const model = "data: d.csv, parameters: {w: {lower: 0, upper: 1}, a: {size: 2}, b: {size: 2}, sa: {lower: 0}, sb: {lower: 0}}, " +
		"density: ['[u, v] ~ mixture(w, [normal(a[1], sa), normal(b[1], sb)], [normal(a[2], sa), normal(b[2], sb)])']"
	for _, c := range []struct{ origin, unitOfU, unitOfV float64 }{{0, 1, 1}, {0, 1e3, 1e-2}, {1e6, 1, 1e-7}} {
		random, csv := rand.New(rand.NewPCG(1, 2)), new(strings.Builder)
		var squaresOfU, squaresOfV float64
		csv.WriteString("u,v\n")
		// Each draw comes with its mirror image, so that the clusters have their true means.
		for i := range rows / 2 {
			u, v, centre := random.NormFloat64()*c.unitOfU, random.NormFloat64()*c.unitOfV, float64(10*(i%2))*c.unitOfV
			fmt.Fprintf(csv, "%.17e,%.17e\n%.17e,%.17e\n", c.origin+u, centre+v, c.origin-u, centre-v)
			squaresOfU, squaresOfV = squaresOfU+2*u*u, squaresOfV+2*v*v
		}
		maximum := -rows * (math.Ln2 + math.Log(2*math.Pi*math.E) + math.Log(squaresOfU*squaresOfV/(rows*rows))/2)
		dir := t.TempDir()
		writeFile(t, dir, "d.csv", csv.String())
		reached := 0
		for _, height := range runIn(t, dir, annealing(model, fmt.Sprint("polish: true, replicates: ", replicates))).rows("anneal_ends").numbers("log_density") {
			if math.Abs(height-maximum) < 0.01 {
				reached++
			}
		}
		if reached < replicates-2 {
			t.Errorf("%+v: %d of %d replicates reach %.2f", c, reached, replicates, maximum)
		}
	}
}
