package samplers

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
	"github.com/roadrunner/roadrunner/state"
)

var gradientKinds = []string{"mala", "hmc", "nuts"}

// restart gives the frozen sampler a metric with a direction, and steps so long that many are rejected.
func (s *dynamics) restart(b *Block, _ *lanes.Streams) {
	for lane := range s.shapes {
		s.shapes[lane] = hamiltonian.Shape{Scales: []float64{1.2, 0.8}, Directions: [][]float64{{0.6, 0.8}}, Variances: []float64{2.5}, Widest: 1}
	}
	s.metric = hamiltonian.NewMetric(s.shapes)
	s.step.Value.Fill(0.6)
	s.readStates(b)
}

// altered is an algorithm whose sampler makes another move.
type altered[S Sampler] struct {
	Algorithm
	move func(S, *Block)
}

type alteredSampler struct {
	*dynamics
	move func(*Block)
}

func (s alteredSampler) Move(b *Block) { s.move(b) }

func (s *dynamics) core() *dynamics { return s }

func (a altered[S]) Start(b *Block) (Sampler, error) {
	s, err := a.Algorithm.Start(b)
	return alteredSampler{s.(interface{ core() *dynamics }).core(), func(b *Block) { a.move(s.(S), b) }}, err
}

func TestLeapfrogSamplersAreInvariantOnlyWithTheKineticEnergyInTheirRatio(t *testing.T) {
	for _, kind := range []string{"mala", "hmc"} {
		t.Run(kind, func(t *testing.T) {
			checkInvariance(t, defaults(kind), func() float64 {
				return drift(t, altered[*hmc]{defaults(kind), func(s *hmc, b *Block) {
					s.chooseLengths(b)
					s.launch(0)
					s.leapfrog(b)
					lanes.Sub(s.y.Odds, s.z.LogDensity, b.Chains[0].LogDensity)
					lanes.Exp(s.y.Odds, s.y.Odds)
					s.decide(0, s.z)
				}})
			})
		})
	}
}

func TestNUTSIsInvariantOnlyIfItDoublesBothWays(t *testing.T) {
	a := &NUTS{defaultHMC().Hamiltonian, 4}
	checkInvariance(t, a, func() float64 {
		return drift(t, altered[*nuts]{a, func(s *nuts, b *Block) {
			s.plant(0)
			for depth := range s.halves {
				s.double(b, 0, depth)
			}
			s.decide(0, s.chosen)
		}})
	})
}

// ridge has scales from 0.001 to 1000, and one direction that is 14 times as wide as the rest.
func ridge(d int) forward.Target {
	rows := make([][]float64, d)
	scale := func(i int) float64 { return math.Pow(10, 6*float64(i)/float64(d-1)-3) }
	for i := range rows {
		for j := range d {
			rows[i] = append(rows[i], scale(i)*scale(j)*(indicator(i == j)+200/float64(d)))
		}
	}
	return must((&forward.Normal{Dimension: d, Shape: forward.Shape{Mean: setting.Fill(3), Covariance: forward.Covariance{Rows: rows}}}).Target())
}

func TestGradientSamplersLearnAnAwkwardShape(t *testing.T) {
	target := ridge(30)
	for kind, iterations := range map[string]int{"mala": 6000, "hmc": 1000, "nuts": 1000} {
		_, kept := run(t, target, defaults(kind), lanes.Replicates{Seed: 1, Count: 4}, make([][]float64, 2), iterations)
		if worst := kept.worstError(truthOf(target)); !(worst < 0.25) {
			t.Errorf("%s is off by %.2f", kind, worst)
		}
	}
}

func TestADirectionShortensTheTrajectoriesOnARidge(t *testing.T) {
	steps := func(metric hamiltonian.Kind) float64 {
		a := defaultHMC()
		a.Metric = string(metric)
		r, _ := runAfter(t, ridge(30), a, lanes.Replicates{Seed: 1, Count: 4}, make([][]float64, 2), 401, 400)
		return slices.Max(r.Sampler.(*hmc).steps)
	}
	if with, without := steps(hamiltonian.LowRank), steps(hamiltonian.Diagonal); with > without/4 {
		t.Errorf("a trajectory has %g steps with directions, and %g without", with, without)
	}
}

func TestGradientSamplersDependOnNeitherTheirBlockNorARestore(t *testing.T) {
	target, starts := ridge(6), make([][]float64, 2)
	for _, kind := range gradientKinds {
		wide, _ := runAfter(t, target, defaults(kind), lanes.Replicates{Seed: 1, Count: 11}, starts, 200, 150)
		lane := lanes.Replicates{Seed: 1, First: 9, Count: 1}
		alone, _ := runAfter(t, target, defaults(kind), lane, starts, 200, 150)
		if !slices.Equal(wide.Chains[1].Record.Column(nil, 9), alone.Chains[1].Record.Flat()) || wide.Evaluations(9) != alone.Evaluations(0) {
			t.Errorf("%s: a lane depends on its block", kind)
		}
		if !bytes.Equal(state.Append(nil, restoring(t, target, defaults(kind), lane, starts, 200, 150)), state.Append(nil, alone)) {
			t.Errorf("%s: a restored run ends elsewhere", kind)
		}
	}
}

// restoring makes a run in which every seventh step is taken by a new block, restored from the last.
func restoring(t *testing.T, target forward.Target, a Algorithm, replicates lanes.Replicates, starts [][]float64, iterations, burnIn int) *Run {
	t.Helper()
	open := func() *Run {
		b := must(NewBlock(target, replicates, starts))
		b.BurnIn = burnIn
		return must(Start(a, b))
	}
	r := open()
	for r.Iteration < iterations {
		if r.Iteration%7 == 0 {
			saved := state.Append(nil, r)
			r = open()
			state.Restore(saved, r)
		}
		if err := r.Advance(); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// gamma3 is a Go target: x ~ gamma(3, 1) and y ~ normal(0, 1). Its slope along y is multiplied by the factor.
func gamma3(factor float64, calls *int) forward.Target {
	return must(forward.Func{
		Parameters: forward.Parameters{{Name: "x", Value: forward.Parameter{Lower: new(0.0)}}, {Name: "y"}},
		LogDensity: func(p []float64) float64 { return 2*math.Log(p[0]) - p[0] - p[1]*p[1]/2 },
		Gradient: func(dst, p []float64) {
			*calls++
			dst[0], dst[1] = 2/p[0]-1, -factor*p[1]
		},
	}.Target())
}

func TestAGoTargetsGradientIsUsedAndPaidFor(t *testing.T) {
	for _, kind := range gradientKinds {
		calls := 0
		r, kept := run(t, gamma3(1, &calls), defaults(kind), lanes.Replicates{Seed: 1, First: 1, Count: 3}, [][]float64{{1, 1}}, 6000)
		if worst := kept.worstError(summary{[]float64{3, 0}, []float64{math.Sqrt(3), 1}}); !(worst < 0.15) {
			t.Errorf("%s is off by %.2f", kind, worst)
		}
		// Each start is also evaluated once without its gradient.
		if counted := r.Evaluations(0) + r.Evaluations(1) + r.Evaluations(2); counted != calls+3 {
			t.Errorf("%s counted %d evaluations, and made %d", kind, counted, calls+3)
		}
	}
}

func TestAWrongOrMissingGradientIsRefused(t *testing.T) {
	start := func(target forward.Target, at ...float64) error {
		_, err := Start(defaults("nuts"), must(NewBlock(target, lanes.Replicates{Count: 2}, [][]float64{at})))
		return err
	}
	for _, at := range [][]float64{{1, 1}, {1e-7, 0}, {1e6, -300}} {
		if err := start(gamma3(1, new(int)), at...); err != nil {
			t.Errorf("a right gradient: %v", err)
		}
	}
	if err := start(gamma3(1.01, new(int)), 1, 1); err == nil || !strings.Contains(err.Error(), "the slope -1.01 along y, but differences of its log density give -1,") {
		t.Errorf("a wrong gradient: %v", err)
	}
	if err := start(newPlain(forward.Parameters{{Name: "x"}}, func([]float64) float64 { return 0 }), 1); !errors.Is(err, errNoGradient) {
		t.Errorf("no gradient: %v", err)
	}
}

func TestAFunnelsNeckMakesTrajectoriesDiverge(t *testing.T) {
	divergent := func(target forward.Target, kind string) (count int) {
		r, _ := runAfter(t, target, defaults(kind), lanes.Replicates{Seed: 1, Count: 16}, make([][]float64, 1), 301, 300)
		for range 300 {
			must(0, r.Advance())
			count += lanes.Count(r.Observe()[0].Statistics[0].Values, 1)
		}
		return count
	}
	for _, kind := range []string{"hmc", "nuts"} {
		if inFunnel, inNormal := divergent(must((&forward.Funnel{Dimension: 3, Scale: 3}).Target()), kind), divergent(ridge(3), kind); inFunnel < 10 || inNormal > 0 {
			t.Errorf("%s diverged %d times in a funnel, and %d in a normal", kind, inFunnel, inNormal)
		}
	}
}
