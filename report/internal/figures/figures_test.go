package figures

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestEllipseHolds95PercentOfTheStatesNormal(t *testing.T) {
	// The states have mean (1, 2) and covariance [4 1; 1 2], whose inverse is [2 -1; -1 4] / 7.
	s := state{
		{"mean", 1, 1, 0}: 1, {"mean", 1, 2, 0}: 2,
		{"covariance", 1, 1, 1}: 4, {"covariance", 1, 2, 1}: 1, {"covariance", 1, 2, 2}: 2,
	}
	_, outline := s.ellipse(1)
	if _, none := s.ellipse(2); len(outline) == 0 || none != nil {
		t.Fatalf("the outlines have %d and %d points", len(outline), len(none))
	}
	for _, p := range outline {
		x, y := p.x-1, p.y-2
		if mass := (distuv.ChiSquared{K: 2}).CDF((2*x*x - 2*x*y + 4*y*y) / 7); !near(mass, 0.95) {
			t.Fatalf("the ellipse through %v holds %g", p, mass)
		}
	}
}

func TestBoundariesOfThreeRegionsMeetInAPoint(t *testing.T) {
	means := []point{{0, 0}, {2, 0}, {0, 2}}
	s := state{{"mean", 3, 1, 0}: 0}
	for j, b := range means {
		for i, a := range means[:j] {
			region, other := int64(i+1), int64(j+1)
			s[quantity{"plane_normal", region, 1, other}], s[quantity{"plane_normal", region, 2, other}] = a.x-b.x, a.y-b.y
			s[quantity{"plane_offset", region, 0, other}] = (a.x*a.x + a.y*a.y - b.x*b.x - b.y*b.y) / 2
		}
	}
	segments := s.boundaries(between(-5, 5), between(-5, 5))
	if len(segments) != 3 {
		t.Fatalf("got %v", segments)
	}
	for i, end := range []point{{1, -5}, {-5, 1}, {5, 5}} {
		for _, want := range []point{{1, 1}, end} {
			if !slices.ContainsFunc(segments[i], func(p point) bool { return near(p.x, want.x) && near(p.y, want.y) }) {
				t.Errorf("%v does not end at %v", segments[i], want)
			}
		}
	}
}

func TestHistogramIsADensityOfAllTheValues(t *testing.T) {
	want := []point{{0, 0.25}, {2, 0.25}, {2, 0.125}, {4, 0.125}}
	if got := steps([]float64{0.5, 1.5, 3, 100}, between(0, 4), 2); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIntervalsUseStudentsT(t *testing.T) {
	const t7 = 2.364624251592785
	e := finished.Estimate{Mean: 2, MCSE: 1, Replicates: 8}
	for s, want := range map[scale]float64{linear: 2 - t7, logarithmic: 2 * math.Exp(-t7/2)} {
		a := meansAxis("", s, []finished.Estimate{e})
		if got := a.confidence(0, e); !near(got.low, want) {
			t.Errorf("scale %d: got %+v, want the low end %g", s, got, want)
		}
	}
}

func TestSweepsKeepTargetsStagesApart(t *testing.T) {
	n := caseValue{name: "n", of: map[finished.Target]float64{}}
	var rows []finished.Estimate
	for i, stage := range []string{"a", "a", "b", "b", "lone"} {
		var e finished.Estimate
		e.Target = finished.Target{Stage: stage, Case: strconv.Itoa(i % 2)}
		n.of[e.Target], rows = float64(i%2), append(rows, e)
	}
	all := sweepsOf([]caseValue{n}, rows)
	if len(all) != 2 || all[1].title != "b" || !slices.Equal(all[1].rows, rows[2:4]) {
		t.Errorf("got %+v", all)
	}
}

func TestTicks(t *testing.T) {
	for want, a := range map[[3]string]axis{
		{"−0.2", "0", "0.2"}:     {values: between(-0.21, 0.3)},
		{"1e−9", "2e−9", "3e−9"}: {values: between(1e-9, 3.5e-9)},
		{"0.1", "1", "10"}:       {values: between(0.1, 20), scale: logIfWide},
		{"0", "10", "20"}:        {values: between(0, 22), scale: logarithmic},
		{"1e−7", "1", "1e7"}:     {values: between(1e-12, 1e12), scale: logarithmic},
	} {
		var labels []string
		for _, tick := range a.ticks(3) {
			labels = append(labels, tick.Label)
		}
		if !slices.Equal(labels, want[:]) {
			t.Errorf("%+v: got %q, want %q", a.values, labels, want)
		}
	}
}
