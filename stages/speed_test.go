package stages

import (
	"fmt"
	"testing"

	"github.com/roadrunner/roadrunner/internal/run"
)

// BenchmarkCell runs one cell of the table from an empty cache, to its Parquet files.
func BenchmarkCell(b *testing.B) {
	for _, sampler := range []string{"roadrunner", "raptor"} {
		for _, d := range []int{2, 5} {
			b.Run(fmt.Sprintf("%s/d=%d", sampler, d), func(b *testing.B) {
				plan, err := planText(".", fmt.Sprintf(`
targets: {model: {kind: normal_mixture, dimension: %d, components: [{weight: 0.5, mean: -1, covariance: 1}, {weight: 0.5, mean: 1, covariance: 4}]}}
sample:
  {from: targets, samplers: [%s], replicates: 1000, iterations: 1000, burn_in: 100, starts: [0],
   tuning: {covariance: 10, region_covariances: [0.1, 0.4], region_means: [-1, 1], plane: {normal: -1, offset: 0}}}
metrics: {from: sample, measure: [squared_error, variance_error, concordance, acceptance], variables: [x1]}
aggregate: {from: metrics}`, d, sampler))
				if err != nil {
					b.Fatal(err)
				}
				work, err := plan.Work("cell", "")
				for b.Loop() && err == nil {
					_, err = run.Run(b.Context(), b.TempDir(), work, run.Options{})
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
