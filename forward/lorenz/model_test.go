package lorenz

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func simulation(system System, spinUp, duration, every float64) Simulation {
	return Simulation{Model: setting.Choice[System]{Settings: system}, SpinUp: spinUp, Duration: duration, SampleEvery: every}
}

func simulate(t testing.TB, s Simulation, first, count int) (windows []Window) {
	t.Helper()
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	if err := s.Run(t.Context(), lanes.Replicates{Seed: 1, First: first, Count: count}, first+count, func(w Window) { windows = append(windows, w) }); err != nil {
		t.Fatal(err)
	}
	return windows
}

func (w Window) state(t int) []float64 {
	if w.Fast == nil {
		return w.Slow[t]
	}
	return slices.Concat(w.Slow[t], w.Fast[t])
}

// systems gives each model with no noise, and with no constant equal to another.
func systems(k int, dt float64) map[string]System {
	ring := Ring{K: k, Forcing: 9, Damping: 0.8}
	return map[string]System{
		"one-scale":  &TwoScale{Ring: ring, Dt: dt},
		"two-scale":  &TwoScale{ring, Fast{J: 3, FastForcing: 1.5, H: 0.7, B: 6, C: 4}, dt},
		"ten fast":   &TwoScale{ring, Fast{J: 10, FastForcing: 1.5, H: 0.7, B: 6, C: 4}, dt},
		"linear":     &Reduced{ring, []float64{0.5, 0.3}, Stepping{Dt: dt}},
		"polynomial": &Reduced{ring, []float64{0.5, 0.3, -0.02, 0.003}, Stepping{Dt: dt}},
	}
}

// slope is the equations as the documentation prints them.
func slope(e equations, s []float64) []float64 {
	x := func(k int) float64 { return s[(k+e.K)%e.K] }
	y := func(i int) float64 { return s[e.K+(i+e.K*e.J)%(e.K*e.J)] }
	d := make([]float64, len(s))
	for k := range e.K {
		d[k] = x(k-1)*(x(k+1)-x(k-2)) - e.Damping*x(k) + e.Forcing
		for power, theta := range e.theta {
			d[k] -= theta * math.Pow(x(k), float64(power))
		}
		for i := k * e.J; i < (k+1)*e.J; i++ {
			d[k] -= e.H * e.C / e.B * y(i)
			d[e.K+i] = e.C*e.B*y(i+1)*(y(i-1)-y(i+2)) - e.C*e.Damping*y(i) + e.C/e.B*e.FastForcing + e.H*e.C/e.B*x(k)
		}
	}
	return d
}

func rungeKutta(e equations, s []float64) []float64 {
	ahead := func(h float64, k []float64) []float64 { return floats.AddScaledTo(make([]float64, len(s)), s, h, k) }
	k1 := slope(e, s)
	k2 := slope(e, ahead(e.Dt/2, k1))
	k3 := slope(e, ahead(e.Dt/2, k2))
	k4 := slope(e, ahead(e.Dt, k3))
	for i := range k1 {
		k1[i] += 2*k2[i] + 2*k3[i] + k4[i]
	}
	return ahead(e.Dt/6, k1)
}

func TestEachStepIsRungeKuttaOnThePrintedEquations(t *testing.T) {
	for _, k := range []int{4, 7, 8, 36} {
		for name, system := range systems(k, 0.005) {
			for _, w := range simulate(t, simulation(system, 1, 0.015, 0.005), 0, 7) {
				for step := range 3 {
					if !floats.EqualApprox(w.state(step+1), rungeKutta(system.equations(), w.state(step)), 1e-13) {
						t.Fatalf("%s, k = %d: replicate %d departs at step %d", name, k, w.Replicate, step+1)
					}
				}
			}
		}
	}
}

func TestHalvingTheStepCutsTheErrorSixteenfold(t *testing.T) {
	for name := range systems(12, 0) {
		end := func(dt float64) []float64 {
			return simulate(t, simulation(systems(12, dt)[name], 0, 0.4, 0.4), 0, 1)[0].state(1)
		}
		exact := end(0.0001)
		if order := math.Log2(floats.Distance(end(0.005), exact, 2) / floats.Distance(end(0.0025), exact, 2)); math.Abs(order-4) > 0.15 {
			t.Errorf("%s: the order is %.2f", name, order)
		}
	}
}

func TestEnergyIsConservedWithoutForcingAndDamping(t *testing.T) {
	for _, j := range []int{0, 10} {
		drift := func(damping float64) float64 {
			w := simulate(t, simulation(&TwoScale{Ring{K: 36, Damping: damping}, Fast{J: j, H: 1, B: 10, C: 10}, 0.0001}, 0, 2, 2), 0, 1)[0]
			if floats.Distance(w.state(0), w.state(1), 2) < 1 {
				t.Fatal("the state has hardly moved")
			}
			return math.Abs(floats.Norm(w.state(1), 2)/floats.Norm(w.state(0), 2) - 1)
		}
		if free, damped := drift(0), drift(1e-4); free > 1e-9 || damped < 1e-5 {
			t.Errorf("j = %d: the norm drifts by %g, and by %g with a little damping", j, free, damped)
		}
	}
}

func TestNoiseIsIndependentAndOfTheGivenSize(t *testing.T) {
	// Over so short a step, the departure from the noiseless step is dt times the noise.
	const dt, sd, steps, k = 1e-6, 3, 2000, 8
	system := &Reduced{Ring: Ring{K: k, Forcing: 10, Damping: 1}, Stepping: Stepping{sd, dt}}
	w := simulate(t, simulation(system, 0, (2*steps)*dt, dt), 0, 1)[0]
	noise := mat.NewDense(steps, 2*k, nil)
	for step := range 2 * steps {
		for site, x := range rungeKutta(system.equations(), w.Slow[step]) {
			noise.Set(step/2, step%2*k+site, (w.Slow[step+1][site]-x)/(dt*sd))
		}
	}
	var moments mat.Dense
	moments.Mul(noise.T(), noise)
	moments.Scale(1.0/steps, &moments)
	isIdentityTimes := func(variance float64) bool {
		return mat.EqualApprox(&moments, mat.NewDiagDense(2*k, slices.Repeat([]float64{variance}, 2*k)), 0.11)
	}
	if !isIdentityTimes(1) || isIdentityTimes(1.2) {
		t.Errorf("two steps' noise has the moments\n%.2f", mat.Formatted(&moments))
	}
}

func TestAReplicateDoesNotDependOnItsCompany(t *testing.T) {
	for _, k := range []int{6, 12} {
		for _, system := range []System{systems(k, 0.01)["two-scale"], &Reduced{Ring{k, 10, 1}, []float64{1, 0.2}, Stepping{1, 0.01}}} {
			for _, perturbation := range []float64{0, 0.1} {
				s := simulation(system, 0.5, 0.09, 0.03)
				s.Perturbation = perturbation
				for i, w := range simulate(t, s, 0, 15) {
					if alone := simulate(t, s, i, 1)[0]; !slices.Equal(alone.state(3), w.state(3)) {
						t.Fatalf("k = %d, %T: replicate %d differs when alone", k, system, i)
					}
				}
			}
		}
	}
}

func TestPerturbedWindowsStartAroundTheFirst(t *testing.T) {
	s := simulation(systems(36, 0.01)["two-scale"], 1, 0.01, 0.01)
	plain := simulate(t, s, 0, 1)[0]
	s.Perturbation = 1e-3
	windows := simulate(t, s, 0, 51)
	var errors []float64
	for _, w := range windows[1:] {
		errors = append(errors, floats.SubTo(make([]float64, 36), w.Slow[0], plain.Slow[0])...)
	}
	if sd := stat.StdDev(errors, nil); math.Abs(sd/1e-3-1) > 0.06 || !slices.Equal(windows[0].state(1), plain.state(1)) || !slices.Equal(windows[9].Fast[0], plain.Fast[0]) {
		t.Errorf("the errors have sd %g, or more than X was perturbed", sd)
	}
}

func TestABlowUpIsAnError(t *testing.T) {
	err := simulation(systems(36, 0.2)["two-scale"], 5, 1, 0.2).Run(t.Context(), lanes.Replicates{Count: 2}, 0, func(Window) { t.Error("a window was given") })
	if err == nil || !strings.Contains(err.Error(), "dt = 0.2") {
		t.Errorf("got %v", err)
	}
}

// definedStatistics follows the definitions, with gonum's covariance.
func definedStatistics(window Trajectory) (s Statistics) {
	sites, n := len(window[0]), len(window)-1
	series := func(k int) (x []float64) {
		for _, sample := range window[1:] {
			x = append(x, sample[(k+sites)%sites])
		}
		return x
	}
	covariance := func(x, y []float64) float64 { return stat.Covariance(x, y, nil) * (1 - 1/float64(len(x))) }
	for k := range sites {
		x := series(k)
		floats.AddScaled(s[:], 1/float64(sites), []float64{
			stat.Mean(x, nil), covariance(x, x), covariance(x[:n-1], x[1:]),
			covariance(x, series(k+1)), covariance(x[:n-1], series(k - 1)[1:]), covariance(x[:n-1], series(k + 1)[1:]),
		})
	}
	return s
}

func TestStatisticsFollowTheirDefinitions(t *testing.T) {
	for _, k := range []int{4, 9, 36} {
		window := simulate(t, simulation(systems(k, 0.01)["linear"], 2, 3, 0.05), 0, 1)[0].Slow
		if got, want := window.Statistics(), definedStatistics(window); !floats.EqualApprox(got[:], want[:], 1e-11) {
			t.Errorf("k = %d: got %v, want %v", k, got, want)
		}
	}
}

func TestTheFittedClosureIsLeastSquares(t *testing.T) {
	var fit Fit
	var powers, coupling []float64
	for _, w := range simulate(t, simulation(systems(8, 0.005)["two-scale"], 2, 3, 0.05), 0, 3) {
		fit.Add(w.Fit())
		for i, sample := range w.Slow[1:] {
			for k, x := range sample {
				powers, coupling = append(powers, 1, x, x*x, x*x*x), append(coupling, 0.7*4/6*floats.Sum(w.Fast[i+1][3*k:][:3]))
			}
		}
	}
	design, u := mat.NewDense(len(coupling), 4, powers), mat.NewVecDense(len(coupling), coupling)
	var want, fitted mat.VecDense
	if err := want.SolveVec(design, u); err != nil {
		t.Fatal(err)
	}
	fitted.MulVec(design, &want)
	sd := floats.Distance(fitted.RawVector().Data, coupling, 2) / math.Sqrt(float64(len(coupling)))
	if theta, residual := fit.Closure(3); !floats.EqualApprox(append(theta, residual), append(want.RawVector().Data, sd), 1e-9) {
		t.Errorf("got %v and %v, want %v and %v", theta, residual, want.RawVector().Data, sd)
	}
}

func BenchmarkTwoScale(b *testing.B) {
	s := DefaultSimulation
	s.Model.Settings = &TwoScale{Ring{36, 10, 1}, Fast{10, 1, 1, 10, 10}, 0.0025}
	for l := range s.equations().tiles(lanes.Replicates{Count: 2}) {
		r := newRun(s, l, "benchmark", b.Context().Err)
		_ = r.start()
		for b.Loop() {
			r.advance(400)
		}
		b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*l.Count), "µs/unit")
	}
}
