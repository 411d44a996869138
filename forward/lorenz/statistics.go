package lorenz

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// StatisticNames names the entries of [Statistics].
var StatisticNames = []string{"mean", "variance", "autocovariance", "covariance", "cross_left", "cross_right"}

// Statistics sums up a window. Each entry is taken over time and then averaged
// over k: the mean and variance of Xₖ(t), and its covariances with Xₖ(t+1),
// Xₖ₊₁(t), Xₖ₋₁(t+1) and Xₖ₊₁(t+1), where t counts samples.
type Statistics [6]float64

// minSamples is the fewest samples that give a lagged covariance two pairs.
const minSamples = 3

// A Trajectory holds the values of a ring at equally spaced times. The first is
// the start, and the others are its samples.
type Trajectory [][]float64

// NewTrajectory returns zeros for so many times and sites.
func NewTrajectory(times, sites int) Trajectory {
	t, values := make(Trajectory, times), make([]float64, times*sites)
	for i := range t {
		t[i] = values[i*sites:][:sites]
	}
	return t
}

// Statistics measures the samples.
func (t Trajectory) Statistics() Statistics {
	sites := len(t[0])
	l := layout{lanes.Replicates{Count: 1}, piecesOf(sites), piecesOf(sites)}
	x, m := lanes.NewMat(sites/l.arcs+1, l.width()), newMoments(l, sites)
	for _, sample := range t[1:] {
		l.put(x, 0, sample)
		m.add(x)
	}
	return m.statistics(0)
}

// moments gathers the statistics of a layout's replicates, a sample at a time.
type moments struct {
	layout
	samples int
	// n is the number of sites in a piece.
	n                         int
	sums, totals, first, last *lanes.Mat
	// rings is room for one replicate's totals, first sample, last sample and sums.
	rings [4][]float64
}

func newMoments(l layout, sites int) *moments {
	ring := func() *lanes.Mat { return lanes.NewMat(sites/l.arcs, l.width()) }
	return &moments{
		layout: l, n: sites / l.pieces,
		sums: lanes.NewMat(l.pieces/l.arcs*kernel.ProductRows, l.width()), totals: ring(), first: ring(), last: ring(),
		rings: [4][]float64{make([]float64, sites), make([]float64, sites), make([]float64, sites), make([]float64, l.pieces*kernel.ProductRows)},
	}
}

func (m *moments) reset() {
	m.samples = 0
	clear(m.sums.Flat())
	clear(m.totals.Flat())
	clear(m.last.Flat())
}

// add takes in the rings in x, which has one spare row.
func (m *moments) add(x *lanes.Mat) {
	kernel.RingProducts(m.sums, m.totals, m.last, x, m.sums.Rows()/kernel.ProductRows, m.n, m.arcs)
	if m.samples++; m.samples == 1 {
		copy(m.first.Flat(), x.Flat())
	}
}

func (m *moments) statistics(replicate int) Statistics {
	for i, source := range []*lanes.Mat{m.totals, m.first, m.last, m.sums} {
		m.get(m.rings[i], source, replicate)
	}
	totals, first, last := m.rings[0], m.rings[1], m.rings[2]

	// A covariance is (Σxy - ΣxΣy/n)/n. Both terms are summed over k, in the order of the kernel's sums.
	var products, centring [kernel.ProductRows]float64
	for i, sum := range m.rings[3] {
		products[i%kernel.ProductRows] += sum
	}
	mean, behind := 0.0, len(totals)-1
	for k, total := range totals {
		ahead := k + 1
		if ahead == len(totals) {
			ahead = 0
		}
		earlier := total - last[k]
		mean += total
		centring[0] += float64(total * total)
		centring[1] += float64(total * totals[ahead])
		centring[2] += float64(earlier * (total - first[k]))
		centring[3] += float64(earlier * (totals[behind] - first[behind]))
		centring[4] += float64(earlier * (totals[ahead] - first[ahead]))
		behind = k
	}
	n, sites := float64(m.samples), float64(len(totals))
	covariance := func(i int, pairs float64) float64 { return (products[i] - centring[i]/pairs) / (pairs * sites) }
	return Statistics{mean / (n * sites), covariance(0, n), covariance(2, n-1), covariance(1, n), covariance(3, n-1), covariance(4, n-1)}
}
