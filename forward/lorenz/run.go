package lorenz

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A run is the simulation of one layout's replicates.
type run struct {
	Simulation
	*integrator
	interrupted func() error
	steps       int
	// x and y are room for one replicate's rings.
	x, y []float64
}

func newRun(s Simulation, l layout, purpose string, interrupted func() error) *run {
	slow, fast := s.Sites()
	return &run{s, newIntegrator(s.equations(), l, purpose), interrupted, 0, make([]float64, slow), make([]float64, fast)}
}

// start brings the replicates to the beginning of their windows.
func (r *run) start() error {
	if r.Perturbation == 0 {
		return r.spinUp()
	}
	first := r.layout
	first.First, first.Count = 0, 1
	control := newRun(r.Simulation, first, "simulated spin-up", r.interrupted)
	if err := control.spinUp(); err != nil {
		return err
	}
	control.read(0)
	r.y, r.steps = control.y, control.steps
	z := r.normals("perturbation", r.K)
	for replicate := range r.Count {
		copy(r.x, control.x)
		if r.First+replicate > 0 {
			lanes.Affine(r.x, z.Column(nil, replicate), r.Perturbation, 0)
			lanes.Add(r.x, r.x, control.x)
		}
		r.write(replicate)
	}
	return nil
}

// spinUp starts X from standard normals, and Y from normals b times smaller.
func (r *run) spinUp() error {
	z := r.normals("simulated start", len(r.x)+len(r.y))
	for replicate := range r.Count {
		column := z.Column(nil, replicate)
		for i, v := range column[copy(r.x, column):] {
			r.y[i] = v / r.B
		}
		r.write(replicate)
	}
	return r.proceed(int(math.Round(r.SpinUp / r.Dt)))
}

func (r *run) normals(purpose string, rows int) *lanes.Mat {
	z := lanes.NewMat(rows, r.Count)
	r.Streams(purpose, 0).Normals(z)
	return z
}

func (r *run) read(replicate int) {
	r.get(r.x, r.slow, replicate)
	if r.J > 0 {
		r.get(r.y, r.fast, replicate)
	}
}

func (r *run) write(replicate int) {
	r.put(r.slow, replicate, r.x)
	if r.J > 0 {
		r.put(r.fast, replicate, r.y)
	}
}

const (
	// checkSteps is how many steps may pass between looks for a blow-up or an interruption.
	checkSteps = 200
	// blownUp is a size that no trajectory comes back from: the next step squares it.
	blownUp = 1e10
)

func hasBlownUp(ring []float64) bool {
	return slices.ContainsFunc(ring, func(x float64) bool { return !(math.Abs(x) < blownUp) })
}

// proceed makes so many steps. A fast ring that blows up takes the slow one with it.
func (r *run) proceed(steps int) error {
	for steps > 0 {
		count := min(steps, checkSteps)
		r.advance(count)
		steps, r.steps = steps-count, r.steps+count
		for replicate := range r.Count {
			if r.get(r.x, r.slow, replicate); hasBlownUp(r.x) {
				return r.blowUp(replicate)
			}
		}
		if err := r.interrupted(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) blowUp(replicate int) error {
	cure := "give the model a smaller dt"
	if len(r.theta) > 0 {
		cure += ", or a theta that damps large values"
	}
	return fmt.Errorf("replicate %d blew up within its first %.4g time units, at the step size dt = %g; %s", r.First+replicate, float64(r.steps)*r.Dt, r.Dt, cure)
}

func (r *run) sample(keepFast int) ([]Window, error) {
	windows, samples := make([]Window, r.Count), r.Samples()
	for i := range windows {
		w := &windows[i]
		w.Replicate, w.Slow = r.First+i, NewTrajectory(1+samples, r.K)
		if r.J > 0 {
			w.Coupling = NewTrajectory(1+samples, r.K)
		}
		if r.J > 0 && w.Replicate < keepFast {
			w.Fast = NewTrajectory(1+samples, len(r.y))
		}
	}
	for t := range 1 + samples {
		if err := r.proceed(min(t, 1) * divide(r.SampleEvery, r.Dt)); err != nil {
			return nil, err
		}
		for i, w := range windows {
			r.read(i)
			r.record(w, t)
		}
	}
	return windows, nil
}

func (r *run) record(w Window, t int) {
	copy(w.Slow[t], r.x)
	if w.Fast != nil {
		copy(w.Fast[t], r.y)
	}
	for k := 0; k < r.K && r.J > 0; k++ {
		w.Coupling[t][k] = r.H * r.C / r.B * sum(r.y[k*r.J:][:r.J])
	}
}
