package graph

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// These are of RODAS, a Rosenbrock method of order 4 that damps stiff components fully (Hairer and Wanner,
// Solving Ordinary Differential Equations II, VI.4). With the Jacobian J at y and the step h, its stages solve
//
//	(I/γh - J)·uᵢ = f(y + Σ aᵢⱼuⱼ) + Σ cᵢⱼuⱼ/h,
//
// and the last is the error of the embedded method of order 3.
const rodasGamma = 0.25

var (
	rodasA = tableau{
		{1.544},
		{0.9466785280815826, 0.2557011698983284},
		{3.314825187068521, 2.896124015972201, 0.9986419139977817},
		{1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
		{1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1},
		{1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1, 1},
	}
	rodasC = tableau{
		{-5.6688},
		{-2.430093356833875, -0.2063599157091915},
		{-0.1073529058151375, -9.594562251023355, -20.47028614809616},
		{7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
		{8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054},
	}
)

// rosenbrock is what a stepper needs for implicit steps.
type rosenbrock struct {
	u                         stages
	rates, seed, jacobian, lu *lanes.Mat
	jacobianRows              []*lanes.Mat
	ones, overStep, shift     lanes.Vec
	rowInto                   func(dst *lanes.Mat)
}

func (t *stepper) newRosenbrock() *rosenbrock {
	n, width := t.size, t.width
	r := &rosenbrock{
		u: newStages(len(rodasA), n, width), rates: lanes.NewMat(n, width), seed: lanes.NewMat(n, width),
		jacobian: lanes.NewMat(n*n, width), lu: lanes.NewMat(n*n, width),
		ones: lanes.NewVec(width, 1), overStep: lanes.NewVec(width, 0), shift: lanes.NewVec(width, 0),
	}
	for i := range n {
		r.jacobianRows = append(r.jacobianRows, r.jacobian.Slice(i*n, (i+1)*n))
	}
	r.rowInto = t.memory(t.y, t.args).with(t.seeds, r.seed).compile(width, t.system.slopes[:len(t.variables)])
	return r
}

// implicitStages solves for the stages of a step from y, and leaves its result in point.
func (t *stepper) implicitStages() {
	if t.implicit == nil {
		t.implicit = t.newRosenbrock()
	}
	r := t.implicit
	for i, row := range r.jacobianRows {
		copy(r.seed.Row(i), r.ones)
		r.rowInto(row)
		clear(r.seed.Row(i))
	}
	lanes.Div(r.overStep, r.ones, t.clock.Step)
	lanes.Affine(r.shift, r.overStep, 1/rodasGamma, 0)
	kernel.FactorShifted(r.lu, r.jacobian, r.shift, t.size)

	t.ratesAtY(r.rates)
	copy(r.u.one[0].Flat(), r.rates.Flat())
	for i, u := range r.u.one {
		if i > 0 {
			t.ratesInto(u)
			r.u.add(u, u, r.overStep, rodasC[i-1])
		}
		kernel.SolveFactored(u, r.lu)
		r.u.add(t.point, t.y, r.ones, rodasA[i])
	}
}

func (t *stepper) implicitStep() {
	t.implicitStages()
	t.judge(t.implicit.rates, t.implicit.u.one[len(rodasA)-1], 4)
	t.tape.record(t, kernel.Implicit)
}
