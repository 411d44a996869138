package lorenz

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func reducedReference(k int, duration float64) Simulation {
	return simulation(&Reduced{Ring{k, 10, 1}, []float64{0.5, 0.3}, reducedStepping}, 5, duration, 0.05)
}

func calibrate(t testing.TB, c Closure, reference Simulation, windows []Window) *Target {
	t.Helper()
	target, err := c.Against(reference, len(windows))
	if err == nil {
		target.ObservedStatistics, err = target.Gather(func(use func(int, Trajectory)) error {
			for _, w := range windows {
				use(w.Replicate, w.Slow)
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// evaluate returns the last of three evaluations in each lane.
func evaluate(t *testing.T, target *Target, first int, theta *lanes.Mat) lanes.Vec {
	t.Helper()
	density, err := target.Open(lanes.Replicates{First: first, Count: theta.Width()})
	dst := lanes.NewVec(theta.Width(), 0)
	for i := 0; i < 3 && err == nil; i++ {
		err = density.Evaluate(dst, theta)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dst
}

func mahalanobis(rows [][]float64, x, y []float64) float64 {
	var covariance mat.SymDense
	var factor mat.Cholesky
	stat.CovarianceMatrix(&covariance, mat.NewDense(len(rows), len(x), slices.Concat(rows...)), nil)
	factor.Factorize(&covariance)
	return math.Pow(stat.Mahalanobis(mat.NewVecDense(len(x), x), mat.NewVecDense(len(y), y), &factor), 2)
}

func TestCostsFollowTheirDefinitions(t *testing.T) {
	const samples = 10
	reference, theta := reducedReference(8, 1), []float64{1, 0.2, 0.01}
	windows := simulate(t, reference, 0, 20)
	observed, model := windows[3].Slow[:1+samples], Trajectory{windows[3].Slow[0]}
	e := equations{Ring: Ring{8, 10, 1}, Stepping: Stepping{Dt: 0.025}, theta: theta}
	var states, statistics [][]float64
	var means []float64
	chosen := func(window Trajectory) []float64 {
		s := definedStatistics(window)
		return []float64{s[0], s[2], s[5]}
	}
	for _, w := range windows {
		states, statistics = append(states, w.Slow...), append(statistics, chosen(w.Slow[:1+samples]))
	}
	for _, state := range states {
		means = append(means, stat.Mean(state, nil))
	}
	want := map[string]float64{}
	for i := 1; i <= samples; i++ {
		model = append(model, rungeKutta(e, rungeKutta(e, model[i-1])))
		want["pointwise"] += mahalanobis(states, model[i], observed[i]) / samples
		want["misfit"] += math.Pow(floats.Distance(model[i], observed[i], 2), 2) / stat.Variance(slices.Concat(states...), nil)
	}
	want["misfit"] += math.Pow(stat.Mean(model[samples], nil)-stat.Mean(observed[samples], nil), 2) / stat.Variance(means, nil)
	want["statistics"] = mahalanobis(statistics, chosen(model), chosen(observed))

	for cost, j := range want {
		c := Closure{Cost: cost, Replicate: 3, Window: new(0.5), Degree: new(2), Stepping: Stepping{Dt: 0.025}}
		if cost == "statistics" {
			c.Statistics = []string{"cross_right", "mean", "autocovariance"}
		}
		target := calibrate(t, c, reference, windows)
		if cost == "statistics" {
			target.ObservedStatistics.Starts = observed[:1]
		}
		if got := evaluate(t, target, 0, lanes.Repeat(theta, 1))[0]; math.Abs(got/(-j/2)-1) > 1e-8 || target.Traits().Noisy != (cost == "statistics") {
			t.Errorf("%s: the log density is %v, want %v; noisy: %v", cost, got, -j/2, target.Traits().Noisy)
		}
	}
}

func TestALaneDoesNotDependOnItsBlock(t *testing.T) {
	for _, k := range []int{7, 12, 36} {
		reference := reducedReference(k, 1)
		windows := simulate(t, reference, 0, 20)
		for cost := range costs {
			// Five steps to a sample and an odd number of samples leave half a batch of noise over.
			target := calibrate(t, Closure{Cost: cost, Window: new(0.35), Stepping: Stepping{1, 0.01}}, reference, windows)
			theta := lanes.Repeat([]float64{0.5, 0.3}, 15)
			theta.SetColumn(2, []float64{math.NaN(), math.NaN()})
			theta.SetColumn(13, []float64{0, -200})
			together := evaluate(t, target, 5, theta)
			for lane, got := range together {
				if alone := evaluate(t, target, 5+lane, lanes.Repeat(theta.Column(nil, lane), 1))[0]; got != alone || math.IsInf(got, -1) != (lane == 2 || lane == 13) {
					t.Errorf("%s, k = %d: lane %d gives %v, and %v alone", cost, k, lane, got, alone)
				}
			}
			if together[0] == together[1] {
				t.Errorf("%s: two replicates have the same noise", cost)
			}
		}
	}
}

func TestTrajectoryFiles(t *testing.T) {
	want := Trajectory{{1.5, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}
	const rows = "%s1.5,2,3,4\n%s5,6,7,8\n%s9,10,11,12\n"
	plain := fmt.Sprintf(rows, "", "", "")
	for text, complaint := range map[string]string{
		"x1,x2,x3,x4\n" + plain:     "",
		"X_0,X_1,X_2,X_3\n" + plain: "",
		"Time,x[1],x[2],x[3],x[4]\n" + fmt.Sprintf(rows, "7,", "7.05,", "7.1,"):       "",
		"Run 1\n\nx4;note;x1;x2;x3\r\n4;a;1,5;2;3\r\n8;;5;6;7\r\n\r\n12;;9;10;11\r\n": "",
		"t,x1,x2,x3,x4\n" + fmt.Sprintf(rows, "0,", "0.05,", "0.15,"):                 "the time is 0.15 where 0.1 is due",
		"x1,x2,x3,x5\n" + plain:                                  "no column x4",
		"x1,x2,x3,x4,x5\n" + fmt.Sprintf(rows, "0,", "0,", "0,"): "5 columns are named like x1, but the simulation has k = 4",
		"x1,x2,x3,x4\n" + strings.Replace(plain, "7", "", 1):     `row 2, column "x3"`,
		"x1,x2,x3,x4\n1,2,3,4\n":                                 "only a start",
	} {
		path := filepath.Join(t.TempDir(), "observed.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := readTrajectory(setting.File(path), datafile.Options{}, 4, 0.05)
		if complaint == "" && (err != nil || !slices.EqualFunc(got, want, slices.Equal)) || complaint != "" && !strings.Contains(fmt.Sprint(err), complaint) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func BenchmarkEvaluation(b *testing.B) {
	reference := reducedReference(36, 10)
	target := calibrate(b, Closure{Cost: "statistics", Stepping: reducedStepping}, reference, simulate(b, reference, 0, 20))
	for _, width := range []int{1, 64} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			density, _ := target.Open(lanes.Replicates{Count: width})
			dst, theta := lanes.NewVec(width, 0), lanes.Repeat([]float64{0.5, 0.3}, width)
			for b.Loop() {
				_ = density.Evaluate(dst, theta)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*width), "µs/lane")
		})
	}
}
