package samplers

import (
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// restart lets the sampler see that its chains were moved.
func (s *adaptiveMixture) restart(b *Block, _ *lanes.Streams) {
	s.readStates(b)
	s.evaluateAtStates()
}

// skewed freezes the mixture with a poor fit, much weight in its t components, and a
// set share of local moves, so that every branch of a move matters.
type skewed struct{ localShare float64 }

func (a skewed) Start(b *Block) (Sampler, error) {
	s, err := (&AdaptiveMixture{Covariance: setting.Covariance{Rows: [][]float64{{6, 3}, {3, 4}}}}).Start(b)
	m := s.(*adaptiveMixture)
	m.nextRefit = math.MaxInt
	m.localShare.Fill(a.localShare)
	m.tShare.Fill(0.4)
	m.fit.Weight(0).Fill(0.4)
	m.fit.Weight(1).Fill(0.1)
	m.fit.Divisor(1).Fill(20)
	m.setWeights(0.1)
	return m, err
}

func TestAdaptiveMixtureIsInvariantOnlyWithTheMixtureInItsRatio(t *testing.T) {
	for _, a := range []named{
		{"as it adapts", &AdaptiveMixture{Covariance: setting.Isotropic(6)}},
		{"jumps", skewed{0}},
		{"local moves", skewed{1}},
	} {
		t.Run(a.name, func(t *testing.T) {
			checkInvariance(t, a, func() float64 {
				defer func() { hastingsRatio = kernel.HastingsRatio }()
				hastingsRatio = func(ratio, atY, atX, _, _ lanes.Vec) { kernel.AcceptanceRatio(ratio, atY, atX) }
				return drift(t, a)
			})
		})
	}
}

// squaredErrors returns the mean squared errors of the first variable's mean and variance, at the table's length.
func squaredErrors(t *testing.T, replicates int, target forward.Target, a Algorithm, start float64) (ofMean, ofVariance float64) {
	t.Helper()
	truth := truthOf(target)
	_, kept := runAfter(t, target, a, lanes.Replicates{Seed: 41, Count: replicates}, [][]float64{lanes.NewVec(len(truth.mean), start)}, 1000, 100)
	return kept.average(func(s summary) float64 { return square(s.mean[0] - truth.mean[0]) }),
		kept.average(func(s summary) float64 { return square(square(s.sd[0]) - square(truth.sd[0])) })
}

func TestAdaptiveMixtureBeatsThePublishedTable(t *testing.T) {
	centred, offCentre, control := 1.0, 1.0, 1.0
	for _, row := range []struct {
		d          int
		m, s, best float64
	}{
		{2, 1, 1, 0.021}, {2, 1, 4, 0.042}, {2, 0, 1, 0.010}, {2, 0, 4, 0.025}, {2, 2, 1, 0.136},
		{5, 0.5, 1, 0.028}, {5, 0.5, 4, 0.072}, {5, 0, 1, 0.020}, {5, 0, 4, 0.048}, {5, 1, 1, 0.111},
	} {
		target, raptor := tableTarget(row.d, row.m, row.s), tableSamplers(row.d, row.s)[5].Algorithm.(*RAPTOR)
		a := &AdaptiveMixture{Covariance: raptor.Covariance}
		ours, ourVariance := squaredErrors(t, 64, target, a, 0)
		fromThree, _ := squaredErrors(t, 64, target, a, 3)
		theirs, theirVariance := squaredErrors(t, 64, target, raptor, 0)
		centred, offCentre, control = centred*math.Pow(row.best/ours, 0.1), offCentre*math.Pow(row.best/fromThree, 0.1), control*math.Pow(row.best/theirs, 0.1)
		if ourVariance > theirVariance {
			t.Errorf("%v: the variance's error is %.3g, and raptor's %.3g", row, ourVariance, theirVariance)
		}
	}
	if centred < 11 || offCentre < 8 || control > 1.5 {
		t.Errorf("the score is %.1f, want 11; from 3 it is %.1f, want 8; raptor's is %.1f, want about 1", centred, offCentre, control)
	}
}

// leaningNormal has the variance s, and the correlation rho^|i-j|.
func leaningNormal(d int, weight, mean, s, rho float64) forward.Component {
	rows := make([][]float64, d)
	for i := range rows {
		for j := range d {
			rows[i] = append(rows[i], s*math.Pow(rho, math.Abs(float64(i-j))))
		}
	}
	return component(weight, setting.Fill(mean), setting.Covariance{Rows: rows})
}

func TestAdaptiveMixtureBeatsRAPTOROnShiftedUnequalCorrelatedMixtures(t *testing.T) {
	for _, m := range []struct {
		d                                  int
		weight, m1, m2, s1, s2, rho1, rho2 float64
	}{
		{2, 0.2, -2, 2, 0.3, 2, 0, 0}, {2, 0.3, -1, 3, 1, 2, 0.9, -0.8}, {2, 0.3, 2, 6, 1, 2, 0.7, -0.5},
		{5, 0.3, 0, 2, 1, 2, 0.7, -0.5}, {5, 0.35, -0.5, 2, 0.7, 1.5, 0.6, 0.3}, {5, 0.7, 1, 3.5, 1, 0.6, 0.5, 0.3},
	} {
		target := must((&forward.NormalMixture{Dimension: m.d, Components: []forward.Component{
			leaningNormal(m.d, m.weight, m.m1, m.s1, m.rho1), leaningNormal(m.d, 1-m.weight, m.m2, m.s2, m.rho2),
		}}).Target())
		raptor := tableSamplers(m.d, 2)[5].Algorithm.(*RAPTOR)
		ours, _ := squaredErrors(t, 256, target, &AdaptiveMixture{Covariance: raptor.Covariance}, 0)
		theirs, _ := squaredErrors(t, 256, target, raptor, 0)
		if t.Logf("%v: raptor's squared error is %.1f times ours", m, theirs/ours); theirs < 3*ours {
			t.Fail()
		}
	}
}

func TestAdaptiveMixtureKeepsUpWithAMInFiftyDimensions(t *testing.T) {
	target := must((&forward.Normal{Dimension: 50}).Target())
	learning := defaultLearning()
	learning.Covariance = setting.Isotropic(OptimalScale(50))
	meanSquare := func(a Algorithm) float64 {
		_, kept := run(t, target, a, lanes.Replicates{Seed: 41, Count: 4}, [][]float64{make([]float64, 50)}, 6000)
		return kept.average(func(s summary) (sum float64) {
			for _, mean := range s.mean {
				sum += mean * mean / 50
			}
			return sum
		})
	}
	ours, theirs := meanSquare(&AdaptiveMixture{Covariance: learning.Covariance}), meanSquare(&AM{learning})
	if t.Logf("am's squared error is %.1f times ours", theirs/ours); ours > theirs {
		t.Fail()
	}
}

// Without acceptedPseudoCount, the points' noise spoils the correlations, and about 70% of the jumps are accepted.
func TestTheCorrelationsOfTheWarmUpAreKeptInFortyDimensions(t *testing.T) {
	target := must((&forward.NormalMixture{Dimension: 40, Components: []forward.Component{leaningNormal(40, 1, 0, 1, 0.9)}}).Target())
	_, kept := run(t, target, defaults(Default), lanes.Replicates{Seed: 41, Count: 4}, fourChains, 1500)
	accepted := kept.sampler.(*adaptiveMixture).jumpAcceptance
	if t.Logf("the jumps' acceptance is %.2f", accepted); slices.Min(accepted) < 0.85 {
		t.Fail()
	}
}

func TestLogGammaOfHalf(t *testing.T) {
	for n := 1; n < 60; n++ {
		if want, _ := math.Lgamma(float64(n) / 2); math.Abs(logGammaOfHalf(n)-want) > 1e-12 {
			t.Errorf("ln Γ(%d/2) = %v, want %v", n, logGammaOfHalf(n), want)
		}
	}
}
