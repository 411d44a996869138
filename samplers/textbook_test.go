package samplers

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A textbook is the regional samplers as their definitions read: one replicate, with
// every state stored and every moment computed afresh by gonum. Fed the same random
// numbers, the real samplers must follow the same path.
type textbook struct {
	em, movesPlane, reassign, weighted bool

	x [][]float64
	// seen and weights hold, for each region and then for all, the states that entered it.
	seen            [][][]float64
	weights         [][]float64
	centres, spread [][]float64
	jumps, tries    [bookRegions][bookRegions]float64
	t               int
}

const (
	bookD, bookRegions, bookT0 = 3, 3, 30
	bookBeta, bookPrior        = 0.3, 10
	bookScale                  = 2.38 * 2.38 / bookD
)

var (
	bookMeans     = [][]float64{{-1, -1, -1}, {1, 1, 1}, {1, -1, 0}}
	bookVariances = []float64{0.3, 1, 0.5, 4}
	bookStarts    = [][]float64{{-1, -1, -1}, {1, 1, 1}, {1, -1, 0.5}}
)

func bookTarget(x []float64) float64 {
	return math.Log(isotropic(-1, 1).Prob(x) + isotropic(1, 2).Prob(x))
}

func isotropic(mean, variance float64) *distmv.Normal {
	return normal([]float64{mean, mean, mean}, mat.NewDiagDense(bookD, []float64{variance, variance, variance}))
}

func normal(mean []float64, covariance mat.Symmetric) *distmv.Normal {
	n, _ := distmv.NewNormal(mean, covariance, nil)
	return n
}

func (b *textbook) enter(k int, x []float64, weight float64) {
	b.seen[k], b.weights[k] = append(b.seen[k], x), append(b.weights[k], weight)
}

func (b *textbook) mean(k int) []float64 {
	mean, total := make([]float64, bookD), floats.Sum(b.weights[k])
	for i, x := range b.seen[k] {
		floats.AddScaled(mean, b.weights[k][i]/total, x)
	}
	return mean
}

func (b *textbook) covariance(k int, adapted bool) *mat.SymDense {
	c := mat.NewSymDense(bookD, nil)
	isotropic(0, bookVariances[k]).CovarianceMatrix(c)
	if !adapted {
		return c
	}
	c.ScaleSym(bookPrior, c)
	mean, n := b.mean(k), floats.Sum(b.weights[k])
	for i, x := range b.seen[k] {
		c.SymRankOne(c, bookScale*b.weights[k][i], mat.NewVecDense(bookD, floats.SubTo(make([]float64, bookD), x, mean)))
	}
	if !b.em || k == bookRegions {
		n = max(n-1, 0)
	}
	c.ScaleSym(1/(bookPrior+n), c)
	return c
}

// components returns the densities at x of RAPTOR's components.
func (b *textbook) components(x []float64) (densities []float64) {
	for k := range bookRegions {
		mean, c := bookMeans[k], b.covariance(k, b.t > bookT0)
		if b.t > bookT0 {
			mean = b.mean(k)
			c.ScaleSym(1/bookScale, c)
		}
		densities = append(densities, normal(mean, c).Prob(x))
	}
	return densities
}

func (b *textbook) region(x []float64) (winner int) {
	if b.em {
		return floats.MaxIdx(b.components(x))
	}
	for j := 1; j < bookRegions; j++ {
		a := floats.SubTo(make([]float64, bookD), b.centres[winner], b.centres[j])
		deviations := func(k int) float64 {
			along := floats.Dot(a, x) - floats.Dot(a, b.centres[k])
			if b.spread == nil {
				return along
			}
			v := mat.NewVecDense(bookD, a)
			return along / math.Sqrt(mat.Inner(v, mat.NewDense(bookD, bookD, b.spread[k]), v))
		}
		if deviations(winner)+deviations(j) < 0 {
			winner = j
		}
	}
	return winner
}

// mixing returns the probabilities of each region's proposal, and then the global one's, in region i.
func (b *textbook) mixing(i int) []float64 {
	w := make([]float64, bookRegions)
	for j := range w {
		w[j] = b.jumps[i][j] / max(b.tries[i][j], 1)
	}
	if b.em {
		clear(w)
		w[i] = 1
	} else if b.t <= bookT0 || floats.Sum(w) == 0 {
		w = []float64{1, 1, 1}
	}
	floats.Scale((1-bookBeta)/floats.Sum(w), w)
	return slices.Concat(w, []float64{bookBeta})
}

func (b *textbook) placePlanes() {
	b.centres, b.spread = nil, nil
	for k := range bookRegions {
		if b.centres = append(b.centres, b.mean(k)); b.weighted {
			b.spread = append(b.spread, mat.DenseCopyOf(b.covariance(k, true)).RawMatrix().Data)
		}
	}
}

// move steps chain c, and returns how its new state is then to be learnt from.
func (b *textbook) move(c int, z []float64, choose, accept float64) (learn func()) {
	x, here, choice := b.x[c], b.region(b.x[c]), bookRegions
	for j, passed := 0, bookBeta; choose >= passed && j < bookRegions; j++ {
		choice, passed = j, passed+b.mixing(here)[j]
	}
	y := normal(x, b.covariance(choice, b.t > bookT0)).TransformNormal(nil, z)
	q := func(from, to []float64) (sum float64) {
		for j, w := range b.mixing(b.region(from)) {
			sum += w * normal(from, b.covariance(j, b.t > bookT0)).Prob(to)
		}
		return sum
	}
	if accept >= math.Exp(bookTarget(y)-bookTarget(x))*q(y, x)/q(x, y) {
		y = x
	}
	shares := make([]float64, bookRegions)
	if shares[b.region(y)] = 1; b.em {
		for k, density := range b.components(y) {
			if shares[k] = density; b.t > bookT0 {
				shares[k] *= floats.Sum(b.weights[k]) + bookPrior
			}
		}
	}
	return func() {
		b.x[c] = y
		for k, share := range shares {
			b.enter(k, y, share/floats.Sum(shares))
		}
		if b.enter(bookRegions, y, 1); choice < bookRegions {
			b.tries[here][choice]++
			b.jumps[here][choice] += math.Pow(floats.Distance(x, y, 2), 2)
		}
	}
}

func (b *textbook) sortAll() {
	for k := range bookRegions {
		b.seen[k], b.weights[k] = nil, nil
	}
	for _, x := range b.seen[bookRegions] {
		b.enter(b.region(x), x, 1)
	}
}

// divergence returns how far the textbook and one lane of the sampler ever get from each other.
func (b *textbook) divergence(a Algorithm) (worst float64) {
	const lane = 5
	block := must(NewBlock(tableTarget(bookD, 1, 2), lanes.Replicates{Seed: 3, Count: 8}, bookStarts))
	sampler := must(a.Start(block))
	b.seen, b.weights, b.centres = make([][][]float64, bookRegions+1), make([][]float64, bookRegions+1), bookMeans
	var streams []*lanes.Streams
	for c, x := range bookStarts {
		b.x, streams = append(b.x, x), append(streams, lanes.Replicates{Seed: 3, First: lane, Count: 1}.Streams("chain", c))
		b.enter(bookRegions, x, 1)
	}
	if !b.em {
		b.sortAll()
	}
	z, u := lanes.NewMat(bookD, 1), lanes.NewMat(2, 1)
	for b.t = 1; b.t <= 3*bookT0; b.t++ {
		var lessons []func()
		for c, random := range streams {
			random.Normals(z)
			random.Uniforms(u)
			lessons = append(lessons, b.move(c, z.Flat(), u.Flat()[0], u.Flat()[1]))
		}
		_ = block.Advance(sampler)
		for c, learn := range lessons {
			learn()
			worst = max(worst, floats.Distance(b.x[c], block.Chains[c].X.Column(nil, lane), 2))
		}
		if b.movesPlane && b.t >= bookT0 {
			b.placePlanes()
		}
		if b.reassign && b.t == bookT0 {
			b.sortAll()
			b.placePlanes()
		}
	}
	return worst
}

func TestSamplersFollowTheirDefinitions(t *testing.T) {
	regions := defaultRegions()
	regions.AdaptAfter, regions.Covariance = bookT0, setting.Isotropic(bookVariances[bookRegions])
	for k, mean := range bookMeans {
		regions.RegionMeans = append(regions.RegionMeans, setting.List(mean...))
		regions.RegionCovariances = append(regions.RegionCovariances, setting.Isotropic(bookVariances[k]))
	}
	fixed := RAPT{Regions: regions}
	algorithms := []named{
		{"rapt", &fixed},
		{"roadrunner", &RoadRunner{RAPT: fixed}},
		{"roadrunner2", &RoadRunner{RAPT: fixed, Reassign: true}},
		{"weighted", &RoadRunner{RAPT: fixed, WeightedPlane: true}},
		{"raptor", &RAPTOR{regions}},
	}
	books := []textbook{{}, {movesPlane: true}, {movesPlane: true, reassign: true}, {movesPlane: true, weighted: true}, {em: true}}
	for i, a := range algorithms {
		own, other := books[i], books[(i+1)%len(books)]
		if apart := own.divergence(a); !(apart < 1e-9) {
			t.Errorf("%s strays %g from its definition", a.name, apart)
		}
		if apart := other.divergence(a); apart < 1e-3 {
			t.Errorf("%s also follows another sampler's definition", a.name)
		}
	}
}

func TestAMProposesFromThePooledMoments(t *testing.T) {
	learning := defaultLearning()
	learning.Covariance = forward.Covariance{Diagonal: setting.Fill(bookVariances[bookRegions])}
	block := must(NewBlock(tableTarget(bookD, 1, 2), lanes.Replicates{Count: 1}, bookStarts))
	sampler := must((&AM{learning}).Start(block))
	book := textbook{seen: make([][][]float64, bookRegions+1), weights: make([][]float64, bookRegions+1)}
	for ; block.Iteration < 300; _ = block.Advance(sampler) {
		for _, c := range block.Chains {
			book.enter(bookRegions, c.X.Column(nil, 0), 1)
		}
		want := book.covariance(bookRegions, block.Iteration >= learning.AdaptAfter)
		if got := mat.NewDense(bookD, bookD, sampler.(*am).proposal.Covariance(0).Flat()); !mat.EqualApprox(got, want, 1e-11) {
			t.Fatalf("after step %d the covariance is %v, want %v", block.Iteration, got, want)
		}
	}
}

func TestAnEmptyRegionPutsThePlaneThroughTheOtherMean(t *testing.T) {
	settings := RoadRunner{RAPT: RAPT{defaultRegions(), &Plane{Normal: setting.Pad(1), Offset: -1000}}}
	settings.Covariance = setting.Isotropic(1)
	block := must(NewBlock(tableTarget(2, 1, 1), lanes.Replicates{Count: 1}, [][]float64{{0, 0}}))
	sampler, sum := must(settings.Start(block)), 0.0
	for range settings.AdaptAfter {
		_ = block.Advance(sampler)
		sum += floats.Sum(block.Chains[0].X.Flat())
	}
	want := []float64{sum / float64(settings.AdaptAfter+1), 1, 1}
	if got := sampler.(Regional).Partition(0).Values; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the offset and normal are %v, want %v", got, want)
	}
}
