package samplers

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// unfrozen lets a sampler learn from the very step that it is about to judge.
type unfrozen struct{ *RAM }

func (a unfrozen) Start(b *Block) (Sampler, error) {
	s, err := a.RAM.Start(b)
	return eagerRAM{s.(*ram)}, err
}

type eagerRAM struct{ *ram }

func (s eagerRAM) Move(b *Block) {
	s.ram.Move(b)
	s.n = 0
	s.Adapt(b)
}

func TestRAMIsInvariantOnlyWhenFrozen(t *testing.T) {
	a := &RAM{RWM{setting.Isotropic(4)}, optimalAcceptance}
	checkInvariance(t, a, func() float64 { return drift(t, unfrozen{a}) })
}

func TestRAMFollowsViholasRecursion(t *testing.T) {
	b := must(NewBlock(lopsided, lanes.Replicates{Seed: 1, Count: 1}, [][]float64{{0, 0}}))
	s := must((&RAM{RWM{setting.Isotropic(4)}, 0.3}).Start(b)).(*ram)
	c := mat.NewSymDense(2, []float64{4, 0, 0, 4})
	for n := 1.0; n <= 200; n++ {
		_ = b.Advance(s)
		step := mat.NewVecDense(2, s.steps[0].Flat())
		var solved mat.VecDense
		_ = solved.SolveVec(c, step)
		c.SymRankOne(c, min(1, 2*math.Pow(n, -2.0/3))*(min(s.ys[0].Odds[0], 1)-0.3)/mat.Dot(step, &solved), step)
	}
	if got, want := s.proposal.Covariance(0).Flat(), mat.DenseCopyOf(c).RawMatrix().Data; !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func newDRAM() *DRAM {
	a := &DRAM{AM{defaultLearning()}, 0.7}
	a.Covariance = setting.Isotropic(4)
	return a
}

func TestDRAMIsInvariantOnlyWithTheSecondTrysTerms(t *testing.T) {
	checkInvariance(t, newDRAM(), func() float64 {
		defer func() { delayedRejectionRatio = kernel.DelayedRejectionRatio }()
		delayedRejectionRatio = func(ratio, atX, _, atSecond lanes.Vec, _, _ *lanes.Mat) { kernel.AcceptanceRatio(ratio, atSecond, atX) }
		return drift(t, newDRAM())
	})
}

func TestDRAMPaysOnlyForTheTriesThatItMakes(t *testing.T) {
	target := newPlain(forward.Parameters{{Name: "x"}}, func(x []float64) float64 { return -x[0] * x[0] })
	b, _ := run(t, target, newDRAM(), lanes.Replicates{Count: 5}, [][]float64{{0}}, 200)
	total := 0
	for lane := range b.Width {
		total += b.Evaluations(lane)
	}
	if undefined, _ := b.Undefined(0); total != *target.calls || total < 5*250 || total > 5*390 || undefined != 0 {
		t.Errorf("counted %d evaluations of %d, and %d undefined", total, *target.calls, undefined)
	}
}

// restart puts the hotter chains at exact draws too, by rejection: π^β·ρ^(1-β) ≤ βπ + (1-β)ρ.
func (s *tempering) restart(b *Block, streams *lanes.Streams) {
	streams.Uniforms(s.u)
	source := rand.NewPCG(math.Float64bits(s.u.Flat()[0]), 0)
	random, first := rand.New(source), s.reference.Lane(0)
	reference, _ := distmv.NewNormal(first.Mean(0).Flat(), mat.NewSymDense(2, first.Covariance(0).Flat()), source)
	x, logDensity := b.Mat(2), b.Vec()
	for r := 1; r < len(s.temperatures); r++ {
		c, betas := s.temperatures[r].chains[0], s.betas.Row(r)
		for c.LogDensity.Fill(math.NaN()); slices.ContainsFunc(c.LogDensity, math.IsNaN); {
			lopsided.(forward.Exact).Draw(x, streams)
			for lane, beta := range betas {
				if math.IsNaN(c.LogDensity[lane]) && random.Float64() > beta {
					x.SetColumn(lane, reference.Rand(nil))
				}
			}
			b.Evaluate(logDensity, x)
			for lane, beta := range betas {
				if point := x.Column(nil, lane); math.IsNaN(c.LogDensity[lane]) {
					ratio := math.Exp(logDensity[lane] - reference.LogProb(point))
					if random.Float64()*(beta*ratio+1-beta) < math.Pow(ratio, beta) {
						c.X.SetColumn(lane, point)
						c.LogDensity[lane] = logDensity[lane]
					}
				}
			}
		}
	}
}

func TestTemperingIsInvariantOnlyWithTheReferenceInItsSwaps(t *testing.T) {
	a := &Tempering{RWM{setting.Isotropic(2)}, 3, 1.5}
	checkInvariance(t, a, func() float64 {
		defer func() { swapStates = kernel.SwapStates }()
		swapStates = func(cold, hot *lanes.Mat, rejections lanes.Vec, reference, scratch *lanes.Mat, betaCold, betaHot, u lanes.Vec, d int) {
			flat := &lanes.Normals{Mat: reference.Clone(), Count: 1, Dimension: 2}
			clear(flat.Divisor(0))
			kernel.SwapStates(cold, hot, rejections, flat.Mat, scratch, betaCold, betaHot, u, d)
		}
		return drift(t, a)
	})
}

func TestTemperingEvensOutItsSwapsAndCrossesValleys(t *testing.T) {
	// The modes are 17 standard deviations apart, and the chains start in one.
	a := &Tempering{RWM{setting.Isotropic(4)}, 0, 5}
	b, kept := run(t, tableTarget(2, 6, 1), a, lanes.Replicates{Count: 64}, [][]float64{{6, 6}}, 4000)
	if mean := kept.pooled().mean[0]; math.Abs(mean) > 0.6 {
		t.Errorf("the mean is %.2f, want 0", mean)
	}
	rejections := kept.sampler.(*tempering).rejections
	for lane := range b.Width {
		if own := rejections.Column(nil, lane); slices.Max(own) > 1.5*slices.Min(own) {
			t.Errorf("the pairs of temperatures reject %.0f swaps", own)
		}
	}
	if _, kept = run(t, tableTarget(2, 6, 1), &a.RWM, lanes.Replicates{Count: 8}, [][]float64{{6, 6}}, 4000); kept.pooled().mean[0] < 3 {
		t.Error("the control, a plain random walk, crosses the valley too")
	}
}
