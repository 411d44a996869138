package formula

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestMemoryDoesNotGrowWithRowsTimesLanes(t *testing.T) {
	const rows, width = 10_000, 64
	_, csv := someData(rows)
	for _, w := range append(twins, twin{density: hiddenLine}) {
		target := build(t, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, w.density))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		d := open(t, target, 0, width)
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > rows*width {
			t.Errorf("%s takes %d bytes for a block", w.density, bytes)
		}
		x, dst := lanes.Repeat([]float64{-1, 0.5, 2, 0.3, 0.8}, width), lanes.NewVec(width, 0)
		if allocations := testing.AllocsPerRun(1, func() { _ = d.Evaluate(dst, x) }); allocations > 0 {
			t.Errorf("%s allocates %v times in an evaluation", w.density, allocations)
		}
	}
}

func TestOnlyModelsWithoutSufficientStatisticsCostMoreWithMoreRows(t *testing.T) {
	_, few := someData(100)
	_, many := someData(1000)
	for line, grows := range map[string]bool{
		"y ~ normal(v[1] + v[2] * x, s * u)": false, "y ~ normal(v[g] + p * x, s)": false, "y ~ normal(v[g] + v[(k > 2) + 1], s)": false,
		"u ~ lognormal(v[1] * x, s)": false,
		"k ~ poisson(s)":             false, "k ~ binomial(9, p)": false, "u ~ gamma(s, p)": false, "u / 2 ~ beta(s, p)": false, "u ~ exponential(s)": false,
		"k ~ poisson_log(v[1] * x)": true, "y ~ cauchy(p, s)": true,
	} {
		seconds := func(csv string) float64 {
			return forward.TraitsOf(build(t, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, line))).Seconds
		}
		if small, large := seconds(few), seconds(many); (large > small) != grows {
			t.Errorf("%s costs %g s on 100 rows and %g s on 1000", line, small, large)
		}
	}
}

func TestACaseWeighsAboutWhatItSays(t *testing.T) {
	held := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only ages what pools hold.
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, rows := range []int{10, 3000} {
		_, csv := someData(rows)
		folder := withData(t, csv)
		for _, w := range append(twins, twin{density: hiddenLine}) {
			var targets []forward.Target
			var before float64
			const cases = 8
			for i := range 1 + cases {
				target, err := read(folder, fmt.Sprintf("%sdata: d.csv\ndensity: [%q]", someParameters, w.density))
				if err != nil {
					t.Fatal(err)
				}
				if targets = append(targets, target); i == 0 {
					before = held()
				}
			}
			if takes, says := (held()-before)/cases, forward.TraitsOf(targets[0]).Bytes; takes > 2*says || says > 3*takes {
				t.Errorf("%s on %d rows takes %.0f bytes, and says %.0f", w.density, rows, takes, says)
			}
			runtime.KeepAlive(targets)
		}
	}
}

const groupedModel = `
parameters: {a: {}, b: {}, tau: {lower: 0}, z: {size: levels(site)}}
density: ["a ~ normal(0, 5)", "b ~ normal(0, 2)", "tau ~ normal(0, 1)", "z ~ std_normal()", "y ~ poisson_log((a + tau * z)[site] + b * x)"]`

// groupedCounts returns ten counts at each site, in no order.
func groupedCounts(sites int) string {
	order := rand.New(rand.NewPCG(3, 4)).Perm(10 * sites)
	_, csv := table("site,x,y", len(order), func(r *rand.Rand, row int) []float64 {
		return []float64{float64(1 + order[row]%sites), r.NormFloat64(), float64(r.IntN(5))}
	})
	return csv
}

func TestAGradientsMemoryDoesNotGrowWithRowsTimesLanes(t *testing.T) {
	const sites, width = 1000, 64
	d := open(t, build(t, groupedCounts(sites), groupedModel), 0, width)
	x, gradient, logDensity := d.point.Clone(), d.point.Clone(), lanes.NewVec(width, 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_ = d.Gradient(logDensity, gradient, x)
	runtime.ReadMemStats(&after)
	if bytes, column := after.TotalAlloc-before.TotalAlloc, uint64(8*10*sites*width); bytes > column {
		t.Errorf("a gradient takes %d bytes, where a column in every lane would take %d", bytes, column)
	}
	if allocations := testing.AllocsPerRun(1, func() { _ = d.Gradient(logDensity, gradient, x) }); allocations > 0 {
		t.Errorf("a gradient allocates %v times", allocations)
	}
}

func TestAGradientTakesAboutWhatItSays(t *testing.T) {
	const width = 16
	_, csv := someData(5000)
	for _, line := range []string{hiddenLine, "y ~ normal(0, exp(recurrence(s * x, p) / 99))"} {
		target := build(t, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, line))
		d := open(t, target, 0, width)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		d.gradientProgram(false)
		d.gradientProgram(true)
		runtime.ReadMemStats(&after)
		if takes, says := float64(after.TotalAlloc-before.TotalAlloc)/width, forward.TraitsOf(target).GradientLaneBytes; takes > 1.5*says || says > 3*takes {
			t.Errorf("%s takes %.0f bytes in a lane, and says %.0f", line, takes, says)
		}
	}
}
