package samplers

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

var (
	fourChains = make([][]float64, 4)
	positive   = forward.Parameter{Lower: new(0.0)}
	everyKind  = []string{Default, "am", "dram", "ram", "rapt", "raptor", "roadrunner", "rwm", "tempering"}
)

// awkward has scales from 10⁻⁸ to 10⁸, correlations of 0.99999, and a far mode.
var awkward = must((&forward.Normal{Dimension: 4, Shape: forward.Shape{
	Mean:       setting.List(1e-3, 1e6, -1e9, 1e4),
	Covariance: setting.Covariance{Rows: [][]float64{{1e-16, 0, 0.99999, 0}, {0, 1, 0, -0.99999e-3}, {0.99999, 0, 1e16, 0}, {0, -0.99999e-3, 0, 1e-6}}},
}}).Target())

// tolerance is the error allowed in each replicate, as [keptStates.worstError] measures it.
const tolerance = 0.15

func TestEverySamplerFindsAnAwkwardScale(t *testing.T) {
	for _, kind := range everyKind {
		if _, kept := run(t, awkward, defaults(kind), lanes.Replicates{Count: 4}, fourChains, 6000); !(kept.worstError(truthOf(awkward)) < tolerance) {
			t.Errorf("%s is off by %.2f", kind, kept.worstError(truthOf(awkward)))
		}
	}
	control := &AM{defaultLearning()}
	control.Covariance = setting.Isotropic(1)
	if _, kept := run(t, awkward, control, lanes.Replicates{Count: 4}, fourChains, 6000); kept.worstError(truthOf(awkward)) < tolerance {
		t.Error("the control, without a warm-up, passes")
	}
}

func square(x float64) float64 { return x * x }

func TestTheDefaultCopesWithHardShapes(t *testing.T) {
	vector := forward.Parameters{{Name: "x", Value: forward.Parameter{Size: 3}}}
	sum := func(term func(float64) float64) forward.Target {
		return newPlain(vector, func(x []float64) float64 { return term(x[0]) + term(x[1]) + term(x[2]) })
	}
	each := func(mean, sd float64) summary { return summary{lanes.NewVec(3, mean), lanes.NewVec(3, sd)} }
	funnel := &forward.Funnel{Dimension: 6, Scale: 1}
	minorMode := must((&forward.NormalMixture{Dimension: 5, Components: []forward.Component{
		component(0.03, setting.Fill(-3), setting.Isotropic(0.3)), component(0.97, setting.Fill(2), setting.Isotropic(0.1)),
	}}).Target())
	for name, c := range map[string]struct {
		target forward.Target
		truth  summary
	}{
		"flat mode":  {sum(func(x float64) float64 { return -square(square((x - 50) / 1000)) }), each(50, 1000*math.Sqrt(math.Gamma(0.75)/math.Gamma(0.25)))},
		"sharp mode": {sum(func(x float64) float64 { return -math.Abs(x-300) * 100 }), each(300, math.Sqrt2/100)},
		"walls":      {sum(func(x float64) float64 { return math.Log(max(0, math.Copysign(1, x*(100-x)))) }), each(50, 100/math.Sqrt(12))},
		"funnel":     {funnel, truthOf(funnel)},
		"minor mode": {minorMode, truthOf(minorMode)},
		// The density has no upper bound as τ falls to 0 with the x. With E τ² = 1, τ is half-normal.
		"spike": {newPlain(append(forward.Parameters{{Name: "tau", Value: positive}}, vector...), func(x []float64) float64 {
			return -square(x[0])/2 - 3*math.Log(x[0]) - (square(x[1])+square(x[2])+square(x[3]))/(2*square(x[0]))
		}), summary{[]float64{math.Sqrt(2 / math.Pi), 0, 0, 0}, []float64{math.Sqrt(1 - 2/math.Pi), 1, 1, 1}}},
	} {
		if _, kept := run(t, c.target, defaults(Default), lanes.Replicates{Seed: 41, Count: 4}, fourChains, 10_000); !(kept.worstError(c.truth) < tolerance) {
			t.Errorf("%s: off by %.2f", name, kept.worstError(c.truth))
		}
	}
}

func TestRegionsComeFromTheModes(t *testing.T) {
	for _, kind := range []string{"rapt", "roadrunner", "raptor"} {
		b, kept := run(t, tableTarget(2, 4, 1), defaults(kind), lanes.Replicates{Count: 8}, fourChains, 500)
		modes, regions := lanes.NewMat(2, 2), lanes.NewVec(2, 0)
		copy(modes.Flat(), []float64{-4, 4, -4, 4})
		for lane := range b.Width {
			if kept.sampler.(Regional).Partition(lane).Classifier(2)(regions, modes, modes.Clone()); regions[0] == regions[1] {
				t.Errorf("%s: both modes are in one region", kind)
			}
		}
	}
}

func TestALaneDoesNotDependOnItsBlock(t *testing.T) {
	// A quarter of the dispersed starts have no density, and some lanes must draw again.
	target := newPlain(forward.Parameters{{Name: "a"}, {Name: "b", Value: positive}}, func(x []float64) float64 {
		return math.Log(x[0]+1) - square(x[0]-x[1]) - x[1]
	})
	for _, kind := range everyKind {
		wide, all := run(t, target, defaults(kind), lanes.Replicates{Count: 9}, fourChains[:2], 300)
		alone, one := run(t, target, defaults(kind), lanes.Replicates{First: 6, Count: 1}, fourChains[:2], 300)
		if !reflect.DeepEqual(all.replicates[6], one.replicates[0]) || wide.Evaluations(6) != alone.Evaluations(0) {
			t.Errorf("%s: %v after %d evaluations, and alone %v after %d", kind, all.replicates[6], wide.Evaluations(6), one.replicates[0], alone.Evaluations(0))
		}
	}
}

func TestTheSearchKeepsToItsBudgetAndToGivenStarts(t *testing.T) {
	for _, iterations := range []int{0, 7, 100, 5000} {
		target := newPlain(forward.Parameters{{Name: "x", Value: forward.Parameter{Size: 2, Lower: new(0.0)}}}, func(x []float64) float64 {
			return -square(x[0]-40) - square(x[1]-x[0])
		})
		b := must(NewBlock(target, lanes.Replicates{Count: 1}, [][]float64{{3, 5}, nil}))
		if err := must(Start(defaults(Default), b)).Search(2*iterations, nil); err != nil {
			t.Fatal(err)
		}
		// In two dimensions, a funnel may add a quarter to the run's 2·iterations.
		// Points that round onto a bound count too, though the function does not see them.
		if spent := *target.calls - 2; b.Evaluations(0)-2 > 5*iterations/2 || b.Evaluations(0)-2 < spent {
			t.Errorf("%d iterations: the search made %d evaluations, and counted %d", iterations, spent, b.Evaluations(0)-2)
		}
		if given := b.Observe()[0].Variables.Flat(); math.Abs(given[0]-3)+math.Abs(given[1]-5) > 1e-12 {
			t.Errorf("%d iterations: the given start moved to %v", iterations, given)
		}
		if free := b.Observe()[1].Variables.Flat(); iterations == 5000 && math.Abs(free[0]-40) > 1 {
			t.Errorf("the dispersed chain starts at %v, not at the mode", free)
		}
	}
}

type noisy struct{ plain }

func (noisy) Traits() forward.Traits { return forward.Traits{Noisy: true} }

func TestANoisyDensityIsNotDifferenced(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	target := noisy{newPlain(forward.Parameters{{Name: "a"}, {Name: "b"}}, func(x []float64) float64 {
		return random.NormFloat64() - square((x[0]-3)/0.01)/2 - square((x[1]+500)/100)/2
	})}
	for _, kind := range []string{Default, "am"} {
		b, kept := run(t, target, defaults(kind), lanes.Replicates{Count: 4}, fourChains, 10_000)
		if worst := kept.worstError(summary{[]float64{3, -500}, []float64{0.01, 100}}); !(worst < tolerance) || b.Evaluations(0) != 4*10_001 {
			t.Errorf("%s is off by %.2f after %d evaluations", kind, worst, b.Evaluations(0))
		}
	}
}

func TestChainsOnAnImproperTargetRunOff(t *testing.T) {
	parameters := forward.Parameters{{Name: "a"}, {Name: "b"}, {Name: "s", Value: positive}}
	for name, logDensity := range map[string]func(x []float64) float64{
		"proper":       func(x []float64) float64 { return -math.Log(1+square(x[0])) - square(x[1]/1e20) - x[2] },
		"unused":       func(x []float64) float64 { return -square(x[0]) - x[2] },
		"rising":       func(x []float64) float64 { return x[0] - square(x[1]) - x[2] },
		"separated":    func(x []float64) float64 { return -math.Log1p(math.Exp(-x[0])) - square(x[1]) - x[2] },
		"flat scale":   func(x []float64) float64 { return -square(x[0]) - square(x[1]) },
		"pole at zero": func(x []float64) float64 { return -square(x[0]) - square(x[1]) - 2*math.Log(x[2]) - x[2] },
		"only a sum":   func(x []float64) float64 { return -square(x[0]+x[1]-3) - x[2] },
	} {
		for _, kind := range []string{Default, "am"} {
			for first := range 3 {
				b, _ := run(t, newPlain(parameters, logDensity), defaults(kind), lanes.Replicates{First: first, Count: 1}, fourChains[:2], 2000)
				err := b.CheckProper(false)
				for b.Iteration < 3000 && err == nil {
					err = cmp.Or(b.Advance(), b.CheckProper(false))
				}
				if (err == nil) != (name == "proper") || err != nil && !strings.Contains(err.Error(), "may be improper") {
					t.Errorf("%s, %s: got %v at %v", name, kind, err, b.Observe()[0].Variables.Flat())
				}
			}
		}
	}
}

func TestARemoteChainRunsOffUnlessTheTailFallsFasterThanOneOverX(t *testing.T) {
	for power, proper := range map[float64]bool{0.5: false, 1: false, 1.1: true, 2: true} {
		target := newPlain(forward.Parameters{{Name: "x"}}, func(x []float64) float64 { return -power * math.Log1p(math.Abs(x[0])) })
		if err := (&Run{Block: must(NewBlock(target, lanes.Replicates{Count: 1}, [][]float64{{-1e13}}))}).CheckProper(false); (err == nil) != proper {
			t.Errorf("for the tail x^-%g, got %v", power, err)
		}
	}
}

func TestUndefinedDensitiesAreCounted(t *testing.T) {
	var seen []float64
	target := newPlain(forward.Parameters{{Name: "x"}}, func(x []float64) float64 {
		if x[0] < 0 {
			seen = append(seen, x[0])
		}
		return math.Log(x[0]) - x[0]
	})
	b, _ := run(t, target, &RWM{setting.Isotropic(4)}, lanes.Replicates{Count: 1}, [][]float64{{1}}, 200)
	if count, first := b.Undefined(0); count != len(seen) || first != target.space.Describe(seen[:1]) {
		t.Errorf("got %d, the first at %s; want %d at %v", count, first, len(seen), seen[0])
	}
}

func TestRegionsOnTheWrittenScaleNeedACovariance(t *testing.T) {
	a := defaults("raptor").(*RAPTOR)
	a.RegionMeans = slices.Repeat([]setting.Vector{setting.Fill(1)}, 2)
	target := newPlain(forward.Parameters{{Name: "x", Value: positive}}, func(x []float64) float64 { return -x[0] })
	if err := must(Start(a, must(NewBlock(target, lanes.Replicates{Count: 1}, fourChains)))).Search(0, nil); err == nil || !strings.HasPrefix(err.Error(), "region_means: ") {
		t.Errorf("got %v", err)
	}
}

func TestASecondModeFindsRoomInSixtyDimensions(t *testing.T) {
	target := must((&forward.NormalMixture{Dimension: 60, Components: []forward.Component{
		component(0.4, setting.Pad(-1.5), setting.Isotropic(0.04)), component(0.6, setting.Pad(1.5), setting.Isotropic(0.04)),
	}}).Target())
	for components, passes := range map[int]bool{0: true, 1: false} {
		_, kept := run(t, target, &AdaptiveMixture{Components: components}, lanes.Replicates{Seed: 41, Count: 4}, slices.Repeat([][]float64{lanes.NewVec(60, -1), lanes.NewVec(60, 1)}, 2), 6000)
		if worst := kept.worstError(truthOf(target)); worst < tolerance != passes {
			t.Errorf("with components = %d, off by %.2f", components, worst)
		}
	}
}
