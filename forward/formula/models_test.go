package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// The columns of the data on which the models below are tried.
const (
	colY = iota
	colX
	colU
	colGroup
	colCount
)

func someData(rows int) ([][]float64, string) {
	return table("y,x,u,g,k", rows, func(r *rand.Rand, _ int) []float64 {
		return []float64{r.NormFloat64(), r.NormFloat64(), 0.5 + r.Float64(), float64(1 + r.IntN(3)), float64(r.IntN(5))}
	})
}

const someParameters = "parameters: {v: {size: 3, lower: -9, upper: 9}, p: {lower: 0, upper: 1}, s: {lower: 0, upper: 9}}\n"

// A twin is a formula and a loop that gives the log density of row t.
type twin struct {
	density string
	row     func(data [][]float64, t int, v []float64, p, s float64) float64
}

var twins = []twin{
	{"y ~ normal(v[1] + v[2] * x + v[3] * x * u, s)", func(d [][]float64, t int, v []float64, _, s float64) float64 {
		return logNormal(d[t][colY], v[0]+v[1]*d[t][colX]+v[2]*d[t][colX]*d[t][colU], s)
	}},
	{"y ~ normal(dot([1, x, 2 * x], v), s * u)", func(d [][]float64, t int, v []float64, _, s float64) float64 {
		return logNormal(d[t][colY], v[0]+(v[1]+2*v[2])*d[t][colX], s*d[t][colU])
	}},
	{"y ~ normal(p * v[g] - x, exp(v[g]))", func(d [][]float64, t int, v []float64, p, _ float64) float64 {
		g := int(d[t][colGroup]) - 1
		return logNormal(d[t][colY], p*v[g]-d[t][colX], math.Exp(v[g]))
	}},
	{"y ~ normal(v[g] + v[g]^2 * x + p * u, s)", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		a := v[int(d[t][colGroup])-1]
		return logNormal(d[t][colY], a+a*a*d[t][colX]+p*d[t][colU], s)
	}},
	{"y ~ normal(v[g] + [p, s][(k > 2) + 1] * x, s)", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		return logNormal(d[t][colY], v[int(d[t][colGroup])-1]+[]float64{p, s}[int(d[t][colCount])/3]*d[t][colX], s)
	}},
	{"k ~ poisson_log(v[1] + v[2] * x + log(u))", func(d [][]float64, t int, v []float64, _, _ float64) float64 {
		return distuv.Poisson{Lambda: d[t][colU] * math.Exp(v[0]+v[1]*d[t][colX])}.LogProb(d[t][colCount])
	}},
	{"k > 2 ~ bernoulli(Phi(v[1] * u^p))", func(d [][]float64, t int, v []float64, p, _ float64) float64 {
		return distuv.Bernoulli{P: distuv.UnitNormal.CDF(v[0] * math.Pow(d[t][colU], p))}.LogProb(math.Floor(d[t][colCount] / 3))
	}},
	{"y[3:] ~ normal(v[1] * y[2:length(y) - 1] + v[2] * lag(y - p, 2)[3:], s)", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		if t < 2 {
			return 0
		}
		return logNormal(d[t][colY], v[0]*d[t-1][colY]+v[1]*(d[t-2][colY]-p), s)
	}},
	{"y ~ normal(v[1], sqrt(recurrence(lag(s + 0.2 * (y - v[1])^2, 1, 0.25), p)))", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		variance := 0.25
		for _, earlier := range d[:t] {
			variance = s + 0.2*(earlier[colY]-v[0])*(earlier[colY]-v[0]) + p*variance
		}
		return logNormal(d[t][colY], v[0], math.Sqrt(variance))
	}},
	{"y ~ mixture([p / 2, p / 2, 1 - p], normal(v[1], s), normal(v[2] * x, 1), exponential(s))", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		y := d[t][colY]
		return math.Log(p/2*(math.Exp(logNormal(y, v[0], s))+math.Exp(logNormal(y, v[1]*d[t][colX], 1))) + (1-p)*distuv.Exponential{Rate: s}.Prob(y))
	}},
	{"y ~ mixture([p / 2, p / 2, 1 - p], normal(v, s))", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		y := d[t][colY]
		return math.Log(p/2*(math.Exp(logNormal(y, v[0], s))+math.Exp(logNormal(y, v[1], s))) + (1-p)*math.Exp(logNormal(y, v[2], s)))
	}},
	{"y ~ mixture([p / 2, p / 2, 1 - p], normal(v, u))", func(d [][]float64, t int, v []float64, p, _ float64) float64 {
		y, u := d[t][colY], d[t][colU]
		return math.Log(p/2*(math.Exp(logNormal(y, v[0], u))+math.Exp(logNormal(y, v[1], u))) + (1-p)*math.Exp(logNormal(y, v[2], u)))
	}},
	{"[y, x] ~ multi_normal([v[1], v[2] * u], [[s^2, p * s], [s * p, 1]])", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		return logBivariate(d[t][colY], d[t][colX], v[0], v[1]*d[t][colU], s*s, p*s, 1)
	}},
	{"columns(y, x) ~ mixture(p, multi_normal(0, [[u, 0.1], [0.1, s]]), [normal(v[1], s), normal(v[2], 1)])", func(d [][]float64, t int, v []float64, p, s float64) float64 {
		y, x := d[t][colY], d[t][colX]
		return math.Log(p*math.Exp(logBivariate(y, x, 0, 0, d[t][colU], 0.1, s)) + (1-p)*math.Exp(logNormal(y, v[0], s)+logNormal(x, v[1], 1)))
	}},
	{"[k, g, 2] ~ multinomial([p / 2, p / 2, 1 - p])", func(d [][]float64, t int, _ []float64, p, _ float64) float64 {
		k, g := d[t][colCount], d[t][colGroup]
		return distuv.Binomial{N: k + g + 2, P: p}.LogProb(k+g) + distuv.Binomial{N: k + g, P: 0.5}.LogProb(k)
	}},
	{"u * log_density(y, normal(x > 0 ? v[1] : -v[2], s)) - abs(x - max(v)) / 2", func(d [][]float64, t int, v []float64, _, s float64) float64 {
		mu := map[bool]float64{true: v[0], false: -v[1]}[d[t][colX] > 0]
		return d[t][colU]*logNormal(d[t][colY], mu, s) - math.Abs(d[t][colX]-slices.Max(v))/2
	}},
}

func somePoint(r *rand.Rand) []float64 {
	return []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.Float64(), 0.5 + r.Float64()}
}

func (w twin) sum(data [][]float64, x []float64) (total float64) {
	for t := range data {
		total += w.row(data, t, x[:3], x[3], x[4])
	}
	return total
}

func TestFormulasMatchPlainLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, rows := range []int{3, 16, 17, 40, 1031} {
		data, csv := someData(rows)
		for _, w := range twins {
			d := open(t, build(t, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, w.density)), 0, 1)
			for range 2 {
				x := somePoint(random)
				if got, want := evaluate(d, x...), w.sum(data, x); !near(got, want, 1e-11) {
					t.Errorf("%s on %d rows: %v, want %v", w.density, rows, got, want)
				}
			}
		}
	}
}

const hiddenLine = "y ~ hmm([[1 - p, p, 0], [0.1, 0.6, 0.3], [p / 2, p / 2, 1 - p]], normal(v[1], s), normal(v[2], s), normal(v[3] * x, 1))"

func TestBitsDependOnNeitherWidthNorPath(t *testing.T) {
	defer func(p lanes.Path) { _ = lanes.Use(p.String()) }(lanes.Current())
	_, csv := someData(531)
	for _, w := range append(twins, twin{density: hiddenLine}, twin{density: "kernel_regression(y, x, p)"}) {
		for _, simulation := range []string{"]", ", 'u ~ gamma(9, s)']\nsimulate: u\ntruth: {v: 1, p: 0.5, s: 8}"} {
			var first []float64
			text := fmt.Sprintf("%sdensity: [%q%s", someParameters, w.density, simulation)
			target := build(t, csv, text)
			for i, width := range []int{1, 3, 4, 8, 13, 64} {
				if err := lanes.Use(lanes.Paths()[i%len(lanes.Paths())].String()); err != nil {
					t.Fatal(err)
				}
				d, x, got := open(t, target, 64-width, width), lanes.NewMat(5, width), lanes.NewVec(width, 0)
				for lane := range width {
					x.SetColumn(lane, somePoint(rand.New(rand.NewPCG(1, uint64(width-lane)))))
				}
				for range 2 {
					_ = d.Evaluate(got, x)
				}
				if !slices.Equal(got[width-len(first):], first) {
					t.Errorf("%s at width %d: %v, but %v in a narrower block", text, width, got[width-len(first):], first)
				}
				first = got
			}
		}
	}
}

// pathSum is the likelihood of hiddenLine, summed over every path of states.
func pathSum(data [][]float64, x []float64) float64 {
	p := x[3]
	moves := [3][3]float64{{1 - p, p, 0}, {0.1, 0.6, 0.3}, {p / 2, p / 2, 1 - p}}
	law := [3]float64{1, 0, 0}
	for range 1000 {
		var next [3]float64
		for i := range 9 {
			next[i%3] += law[i/3] * moves[i/3][i%3]
		}
		law = next
	}
	var from func(t int, law [3]float64) float64
	from = func(t int, law [3]float64) (total float64) {
		if t == len(data) {
			return 1
		}
		for k, emission := range [][2]float64{{x[0], x[4]}, {x[1], x[4]}, {x[2] * data[t][colX], 1}} {
			total += law[k] * math.Exp(logNormal(data[t][colY], emission[0], emission[1])) * from(t+1, moves[k])
		}
		return total
	}
	return math.Log(from(0, law))
}

func TestHiddenMarkovModelSumsOverAllPaths(t *testing.T) {
	x := []float64{-1, 0.5, 2, 0.3, 0.8}
	data, csv := someData(8)
	model := fmt.Sprintf("%sdensity: [%q]", someParameters, hiddenLine)
	if got, want := evaluate(open(t, build(t, csv, model), 0, 1), x...), pathSum(data, x); !near(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}

	data, csv = someData(700)
	blocked, err := open(t, build(t, csv, model), 0, 1).Estimate(602, 3)
	want := 0.0
	for block := range slices.Chunk(data[:602], 3) {
		want += pathSum(block, x) / 602
	}
	if err != nil || !near(evaluate(blocked, x...), want, 1e-12) {
		t.Errorf("in blocks: %v, %v, want %v", evaluate(blocked, x...), err, want)
	}
}

func TestHiddenMarkovModelIsDrawnWithItsDependence(t *testing.T) {
	y := open(t, build(t, "", "parameters: {p: {}}\ndensity: ['y ~ hmm([[1 - p, p], [0.3, 0.7]], point_mass(0), point_mass(1))']\nsimulate: y\nrows: 20000\ntruth: {p: 0.1}"), 0, 1).simulated["y"].Flat()
	var visits, switches [2]float64
	for i, state := range y[:len(y)-1] {
		visits[int(state)]++
		switches[int(state)] += math.Abs(y[i+1] - state)
	}
	if p, q := switches[0]/visits[0], switches[1]/visits[1]; math.Abs(p-0.1) > 0.01 || math.Abs(q-0.3) > 0.025 {
		t.Errorf("the states switch at the rates %v and %v", p, q)
	}
}

func TestEstimateIsTheMeanOverTheFirstRows(t *testing.T) {
	data, csv := someData(100)
	x := []float64{-1, 0.5, 2, 0.3, 0.8}
	for _, w := range twins {
		if strings.HasPrefix(w.density, "y[3:]") {
			continue
		}
		target := build(t, csv, fmt.Sprintf("%sdensity: [%q, 'v ~ normal(0, 1)']", someParameters, w.density))
		prior := logNormal(x[0], 0, 1) + logNormal(x[1], 0, 1) + logNormal(x[2], 0, 1)
		for _, n := range []int{1, 2, 37, target.(forward.Sequential).Observations()} {
			d, err := open(t, target, 0, 1).Estimate(n, 0)
			if want := w.sum(data[:n], x)/float64(n) + prior/100; err != nil || !near(evaluate(d, x...), want, 1e-12) {
				t.Errorf("%s on %d rows: %v, %v, want %v", w.density, n, evaluate(d, x...), err, want)
			}
		}
	}
}

func TestKernelRegressionUsesTheFirstPairsAndAShrinkingBandwidth(t *testing.T) {
	data, csv := someData(100)
	d, err := open(t, build(t, csv, "parameters: {at: {}}\ndensity: ['kernel_regression(y, x, at, 0.8)']"), 0, 1).Estimate(32, 0)
	var sum, weights float64
	for _, row := range data[:32] {
		w := math.Exp(logNormal(row[colX], 0.3, 0.4))
		sum, weights = sum+w*row[colY], weights+w
	}
	if err != nil || !near(evaluate(d, 0.3), sum/weights, 1e-13) || math.IsNaN(evaluate(d, 1000)) {
		t.Errorf("got %v, %v, want %v", evaluate(d, 0.3), err, sum/weights)
	}
}
