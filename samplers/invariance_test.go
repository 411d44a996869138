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

// lopsided has overlapping components of very different sizes, so that the
// regions' proposals differ and many steps cross between them.
var lopsided = must((&forward.NormalMixture{Dimension: 2, Components: []forward.Component{
	component(0.4, setting.List(-1, 0), setting.Covariance{Rows: [][]float64{{0.2, 0.1}, {0.1, 0.3}}}),
	component(0.6, setting.List(1.5, 0.5), setting.Covariance{Rows: [][]float64{{4, -1}, {-1, 3}}}),
}}).Target())

// invarianceLimit is the z-score that an invariant kernel passes in all but about
// one in 100,000 seeds, over the six statistics.
const invarianceLimit = 4.8

// drift adapts a sampler, freezes it, restarts its chains from exact draws, and
// lets it move. It returns the largest z-score of the change in any statistic,
// which is 0 on average if the frozen kernel leaves the target invariant.
func drift(t *testing.T, a Algorithm) float64 {
	t.Helper()
	const blocks, width, adapting, rounds, frozen = 16, 64, 300, 24, 12
	before, after := statisticsOf(nil, nil), statisticsOf(nil, nil)
	moved := 0
	for i := range blocks {
		replicates := lanes.Replicates{Seed: 7, First: i * width, Count: width}
		b := must(NewBlock(lopsided, replicates, [][]float64{{0, 0}}))
		s := must(a.Start(b))
		for range adapting {
			if err := b.Advance(s); err != nil {
				t.Fatal(err)
			}
		}
		if r, ok := s.(interface{ favourOwnRegion() }); ok {
			r.favourOwnRegion()
		}
		c, random := b.Chains[0], replicates.Streams("exact", 0)
		for range rounds {
			lopsided.(forward.Exact).Draw(c.X, random)
			b.Evaluate(c.LogDensity, c.X)
			if r, ok := s.(interface{ restart(*Block, *lanes.Streams) }); ok {
				r.restart(b, random)
			}
			before = statisticsOf(before, c.X)
			for range frozen {
				s.Move(b)
				moved += lanes.Count(c.Accepted, 1)
			}
			after = statisticsOf(after, c.X)
		}
	}
	if share := float64(moved) / (blocks * width * rounds * frozen); share < 0.05 {
		t.Fatalf("only %.3f of the steps moved, which tests nothing", share)
	}
	worst := 0.0
	for k, change := range after {
		for i := range change {
			change[i] -= before[k][i]
		}
		mean, sd := stat.MeanStdDev(change, nil)
		worst = max(worst, math.Abs(mean)/stat.StdErr(sd, float64(len(change))))
	}
	return worst
}

// favourOwnRegion moves the frozen lambda towards I. As learnt, its rows are so
// alike that the Hastings term would hardly matter.
func (s *rapt) favourOwnRegion() {
	lanes.Affine(s.lambda.Flat(), s.lambda.Flat(), 0.25, 0)
	for k := range s.regions {
		own := s.lambda.Row(k*s.regions + k)
		lanes.Affine(own, own, 1, 0.75)
	}
}

// statisticsOf appends six functions of each lane's point to their lists.
func statisticsOf(lists [][]float64, x *lanes.Mat) [][]float64 {
	if x == nil {
		return make([][]float64, 6)
	}
	for lane, a := range x.Row(0) {
		b := x.Row(1)[lane]
		for k, value := range []float64{a, b, a * a, b * b, a * b, math.Exp(-(a+1)*(a+1) - b*b)} {
			lists[k] = append(lists[k], value)
		}
	}
	return lists
}

func regionalSamplers() []named {
	two := defaultRegions()
	two.Covariance = setting.Isotropic(6)
	two.RegionCovariances = []setting.Covariance{setting.Isotropic(0.2), setting.Isotropic(4)}
	two.RegionMeans = []setting.Vector{setting.Pad(-1), setting.Pad(1.5)}
	three := two
	three.RegionCovariances = append(three.RegionCovariances, setting.Isotropic(1))
	three.RegionMeans = append(three.RegionMeans, setting.List(0, 3))
	return []named{
		{"rapt", &RAPT{Regions: two}},
		{"roadrunner", &RoadRunner{RAPT: RAPT{Regions: two}}},
		{"roadrunner2", &RoadRunner{RAPT: RAPT{Regions: two}, Reassign: true}},
		{"roadrunner, weighted", &RoadRunner{RAPT: RAPT{Regions: two}, WeightedPlane: true}},
		{"raptor", &RAPTOR{two}},
		{"rapt, three regions", &RAPT{Regions: three}},
		{"roadrunner, three regions", &RoadRunner{RAPT: RAPT{Regions: three}, WeightedPlane: true}},
		{"raptor, three regions", &RAPTOR{three}},
	}
}

// checkInvariance requires that a passes the test, and that broken fails it.
func checkInvariance(t *testing.T, a Algorithm, broken func() float64) {
	t.Helper()
	if z := drift(t, a); z > invarianceLimit {
		t.Errorf("exact draws drift by z = %.1f", z)
	}
	if z := broken(); z < invarianceLimit {
		t.Errorf("the broken control passes, with z = %.1f", z)
	}
}

func TestRegionalSamplersAreInvariantOnlyWithTheHastingsTerm(t *testing.T) {
	for _, a := range regionalSamplers() {
		t.Run(a.name, func(t *testing.T) {
			checkInvariance(t, a, func() float64 {
				defer func() { acceptRegional = kernel.AcceptRegional }()
				acceptRegional = func(state, candidate, transition, normals, lambda, scratch *lanes.Mat, beta float64, regions, d int) {
					// Where all regions have the same weights, the term is 1.
					alike := lambda.Clone()
					alike.Flat().Fill(1 / float64(regions))
					kernel.AcceptRegional(state, candidate, transition, normals, alike, scratch, beta, regions, d)
				}
				return drift(t, a)
			})
		})
	}
}

// leaning makes a random walk's proposal asymmetric, so that it would need the
// Hastings term that it does not have.
type leaning struct{ Algorithm }

func (a leaning) Start(b *Block) (Sampler, error) {
	s, err := a.Algorithm.Start(b)
	walk, plain := s.(*randomWalk)
	if !plain {
		walk = s.(*am).randomWalk
	}
	return leaningWalk{s, walk}, err
}

type leaningWalk struct {
	Sampler
	walk *randomWalk
}

func (s leaningWalk) Move(b *Block) {
	y, c := s.walk.y, b.Chains[0]
	y.Draw(c)
	lanes.Affine(y.Z.Row(0), y.Z.Row(0), 1, 0.05)
	y.Walk(c.X, s.walk.proposal)
	y.Weigh(b, c)
	y.Decide(c)
}

func TestRandomWalksAreInvariantOnlyWhenSymmetric(t *testing.T) {
	learning := defaultLearning()
	learning.Covariance = setting.Isotropic(4)
	for _, a := range []named{{"rwm", &learning.RWM}, {"am", &AM{learning}}} {
		t.Run(a.name, func(t *testing.T) {
			checkInvariance(t, a, func() float64 { return drift(t, leaning{a}) })
		})
	}
}
