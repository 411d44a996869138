package samplers

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// plain is a target made of a Go function, which counts its calls.
type plain struct {
	space      *forward.Space
	logDensity func(x []float64) float64
	calls      *int
}

func newPlain(parameters forward.Parameters, logDensity func(x []float64) float64) plain {
	return plain{must(forward.NewSpace(parameters)), logDensity, new(int)}
}

func (p plain) Variables() []string   { return p.space.Names() }
func (p plain) Space() *forward.Space { return p.space }

func (p plain) Open(lanes.Replicates) (forward.Density, error) {
	var point []float64
	return forward.DensityFunc(func(dst lanes.Vec, x *lanes.Mat) {
		for lane := range dst {
			if point = x.Column(point[:0], lane); !math.IsNaN(point[0]) {
				dst[lane] = p.logDensity(point)
				*p.calls++
			}
		}
	}), nil
}

func defaults(kind string) Algorithm {
	var choice setting.Choice[Algorithm]
	choice.Choose(kind)
	return choice.Settings
}

// A summary holds each variable's mean and standard deviation.
type summary struct{ mean, sd []float64 }

// keptStates summarises each replicate of a run.
type keptStates struct {
	replicates []summary
	sampler    Sampler
}

// run keeps the second half of the iterations.
func run(t *testing.T, target forward.Target, a Algorithm, replicates lanes.Replicates, starts [][]float64, iterations int) (*Run, keptStates) {
	t.Helper()
	return runAfter(t, target, a, replicates, starts, iterations, iterations/2)
}

func runAfter(t *testing.T, target forward.Target, a Algorithm, replicates lanes.Replicates, starts [][]float64, iterations, burnIn int) (*Run, keptStates) {
	t.Helper()
	b := must(NewBlock(target, replicates, starts))
	b.BurnIn = burnIn
	r := must(Start(a, b))
	if err := r.Search(iterations*len(starts), nil); err != nil {
		t.Fatal(err)
	}
	var kept keptStates
	var totals kernel.Totals
	for b.Iteration < iterations {
		if b.Iteration == burnIn {
			totals = kernel.NewTotals(b.Observe()[0].Variables)
		}
		if err := r.Advance(); err != nil {
			t.Fatal(err)
		}
		for _, c := range b.Observe() {
			if b.Iteration > burnIn {
				kernel.Accumulate(totals.Record, c.Variables, c.Accepted, c.Jump)
			}
		}
	}
	n := float64((iterations - burnIn) * len(starts))
	for lane := range totals.Sums.Width() {
		var s summary
		for i := range totals.Sums.Rows() {
			shift := totals.Sums.Row(i)[lane] / n
			s.mean, s.sd = append(s.mean, totals.Origin.Row(i)[lane]+shift), append(s.sd, math.Sqrt(totals.Squares.Row(i)[lane]/n-shift*shift))
		}
		kept.replicates = append(kept.replicates, s)
	}
	kept.sampler = r.Sampler
	return r, kept
}

// pooled averages the replicates' summaries.
func (k keptStates) pooled() (all summary) {
	for i := range k.replicates[0].mean {
		all.mean = append(all.mean, k.average(func(s summary) float64 { return s.mean[i] }))
		all.sd = append(all.sd, k.average(func(s summary) float64 { return s.sd[i] }))
	}
	return all
}

func (k keptStates) average(of func(summary) float64) float64 {
	var values []float64
	for _, s := range k.replicates {
		values = append(values, of(s))
	}
	return stat.Mean(values, nil)
}

func truthOf(target forward.Target) summary {
	mean, sd := target.(forward.Truth).Moments()
	lanes.Sqrt(sd, sd)
	return summary{mean, sd}
}

// worstError is the largest error in any replicate: of a mean in standard deviations,
// or of a standard deviation as a share of it.
func (k keptStates) worstError(truth summary) (worst float64) {
	for _, s := range k.replicates {
		for i, sd := range truth.sd {
			worst = max(worst, math.Abs(s.mean[i]-truth.mean[i])/sd, math.Abs(s.sd[i]/sd-1))
		}
	}
	return worst
}
