//go:build integration

package stages

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestTheLorenzExampleMatchesItsReference(t *testing.T) {
	example := string(must(os.ReadFile(testenv.Path(t, "examples/lorenz.yaml")))(t))
	references := []struct {
		forcing    int
		statistics [6]float64
		mean, sd   [2]float64
	}{
		{0, [6]float64{2.58, 12.14, 11.71, 1.04, 2.75, -0.66}, [2]float64{0.04, 0.340}, [2]float64{0.26, 0.041}},
		{1, [6]float64{2.55, 11.74, 11.33, 0.98, 2.61, -0.64}, [2]float64{0.41, 0.314}, [2]float64{0.26, 0.043}},
		{10, [6]float64{2.25, 9.82, 9.54, 0.81, 1.96, -0.34}, [2]float64{2.53, 0.105}, [2]float64{0.26, 0.042}},
	}
	for i, want := range references {
		r := runStages(t, strings.Replace(example, "fast_forcing: 1,", fmt.Sprintf("fast_forcing: %d,", want.forcing), 1))
		rows := r.rows("nature_statistics")
		for j, value := range want.statistics {
			// Both sides are means of 400 windows, and the reference is rounded.
			mean, sd := stat.MeanStdDev(rows.where(row{"statistic": rows[j]["statistic"]}).numbers("value"), nil)
			if math.Abs(mean-value) > 4*sd*math.Sqrt(2.0/400)+0.005 {
				t.Errorf("fast_forcing %d: the %v is %.3f, want %v", want.forcing, rows[j]["statistic"], mean, value)
			}
		}
		// Each side's mean is good to a fifth of the sd. The next row of the table is the control.
		mean, sd := posteriorOf(r.rows("sample_draws"))
		if !within(mean, want.mean, want.sd, 0.6) || !within(sd, want.sd, want.sd, 0.2) || within(mean, references[(i+1)%3].mean, want.sd, 0.6) {
			t.Errorf("fast_forcing %d: the posterior has the means %.3f and sds %.3f, want %v and %v", want.forcing, mean, sd, want.mean, want.sd)
		}
	}
}
