package samplers

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// hierarchy returns the centred model θ_j ~ N(0, τ), y_j ~ N(θ_j, 1), τ ~ N⁺(0, 1), and the moments
// of τ and the θ by quadrature. The data hardly tell τ from 0, so the funnel's neck holds much of the mass.
func hierarchy(groups int) (plain, summary) {
	random, y := rand.New(rand.NewPCG(1, 2)), make([]float64, groups)
	for j := range y {
		y[j] = 1.1 * random.NormFloat64()
	}
	truth, total := summary{make([]float64, 1+groups), make([]float64, 1+groups)}, 0.0
	for tau := 0.0005; tau < 5; tau += 0.001 {
		weight, shrunk := math.Exp(-tau*tau/2), tau*tau/(1+tau*tau)
		for _, v := range y {
			weight *= math.Exp(-v*v*(1-shrunk)/2) * math.Sqrt(1-shrunk)
		}
		total, truth.mean[0], truth.sd[0] = total+weight, truth.mean[0]+weight*tau, truth.sd[0]+weight*tau*tau
		for j, v := range y {
			truth.mean[1+j] += weight * shrunk * v
			truth.sd[1+j] += weight * (shrunk + square(shrunk*v))
		}
	}
	for i := range truth.mean {
		truth.mean[i] /= total
		truth.sd[i] = math.Sqrt(truth.sd[i]/total - square(truth.mean[i]))
	}
	return newPlain(forward.Parameters{{Name: "tau", Value: positive}, {Name: "theta", Value: forward.Parameter{Size: groups}}}, func(x []float64) float64 {
		sum := -square(x[0])/2 - float64(groups)*math.Log(x[0])
		for j, theta := range x[1:] {
			sum -= (square(theta/x[0]) + square(y[j]-theta)) / 2
		}
		return sum
	}), truth
}

// unmapped is the default sampler in the chains' own coordinates.
type unmapped struct{}

func (unmapped) Start(b *Block) (Sampler, error) {
	return Begin(b, forward.Covariance{}, 0, func(g *Guess) (*adaptiveMixture, error) {
		return newAdaptiveMixture(b, g), nil
	})
}

func TestAFunnelInSixtyDimensionsNeedsItsMap(t *testing.T) {
	target, truth := hierarchy(60)
	replicates := lanes.Replicates{Seed: 41, Count: 4}
	if _, kept := run(t, target, defaults(Default), replicates, fourChains, 4000); !(kept.worstError(truth) < tolerance) {
		t.Errorf("off by %.2f", kept.worstError(truth))
	}
	if _, kept := run(t, target, unmapped{}, replicates, fourChains, 4000); kept.worstError(truth) < tolerance {
		t.Error("the control, without a map, passes")
	}
}

func TestAReparameterisedChainComesInFromAFarStart(t *testing.T) {
	target, truth := hierarchy(6)
	starts := [][]float64{{1e-9, 50, 50, 50, 50, 50, 50}, {1e4, -3, 3, -3, 3, -3, 3}}
	b, all := run(t, target, defaults(Default), lanes.Replicates{Count: 5}, starts, 6000)
	if !(all.worstError(truth) < tolerance) || !b.guess.funnels.Has(3) {
		t.Errorf("off by %.2f, with the maps %v", all.worstError(truth), b.guess.funnels.Lanes)
	}
	if _, one := run(t, target, defaults(Default), lanes.Replicates{First: 3, Count: 1}, starts, 6000); !reflect.DeepEqual(all.replicates[3], one.replicates[0]) {
		t.Errorf("got %v in a block, and %v alone", all.replicates[3], one.replicates[0])
	}
}

func TestMomentsInAMapsCoordinatesAreNamedApart(t *testing.T) {
	for want, target := range map[string]forward.Target{
		"straightened_mean": &forward.Funnel{Dimension: 6, Scale: 1},
		"mean":              must((&forward.Normal{Dimension: 6}).Target()),
	} {
		_, kept := run(t, target, defaults(Default), lanes.Replicates{Count: 1}, fourChains, 2000)
		if got := kept.sampler.(Adaptive).Adaptation(0)[0].Name; got != want {
			t.Errorf("the first quantity is %q, want %q", got, want)
		}
	}
}
