package description

import "math"

// These kernels work on rings of values. With arcs = 1 a lane holds a whole ring.
// With arcs = GroupSize the lanes of a group each hold a stretch of one ring, so
// that a single ring fills a vector. Spare rows follow each stretch.
// The trials, or the scratch, have three times the rows of the state.

// Lorenz's own model has 36 sites, which make four pieces, and 10 fast variables for each.
const usualPiece, usualFast = 36 / GroupSize, 10

// beforeArc turns a value near the end of a lane's arc into that of the arc before.
func beforeArc(x float64, arcs int) float64 {
	if arcs > 1 {
		x = neighbour(x, GroupSize-1)
	}
	return x
}

// afterArc turns a value near the start of a lane's arc into that of the arc after.
func afterArc(x float64, arcs int) float64 {
	if arcs > 1 {
		x = neighbour(x, 1)
	}
	return x
}

// slide visits each value d of next with the three values before it. It returns
// the last three, and the sum of the second ones.
func slide(a, b, c float64, next []float64, visit func(i int, a, b, c, d float64)) (float64, float64, float64, float64) {
	sum := 0.0
	for i, d := range next {
		visit(i, a, b, c, d)
		sum += b
		a = b
		b = c
		c = d
	}
	return a, b, c, sum
}

// A sink takes the value in row start+i of a state, and its derivative rate·slope.
// The row comes in two parts, so that a loop that is written out needs one address.
type sink = func(start, i int, value, rate, slope float64)

// rungeKutta makes a classical fourth-order step. With the trial states a, b and c,
// that is to (a + 2b + c - x)/3, plus dt/6 times the slope at c. The trials have
// twice the rows of x: derive has read a row before it is overwritten.
func rungeKutta(x, trials []float64, dt float64, derive func(state []float64, out sink)) {
	p, q, half := trials, trials[len(x):], dt*0.5
	derive(x, func(start, i int, value, rate, slope float64) { p[start:][i] = math.FMA(half*rate, slope, value) })
	derive(p, func(start, i int, a, rate, slope float64) {
		was := x[start:][i]
		b := math.FMA(half*rate, slope, was)
		p[start:][i], q[start:][i] = math.FMA(held(2), b, a-was), b
	})
	derive(q, func(start, i int, _, rate, slope float64) { q[start:][i] = math.FMA(dt*rate, slope, x[start:][i]) })
	derive(q, func(start, i int, c, rate, slope float64) {
		x[start:][i] = math.FMA(dt*(1.0/6)*rate, slope, (p[start:][i]+c)*held(1.0/3))
	})
}

// slowRing gives dXₖ/dt = Xₖ₋₁(Xₖ₊₁ - Xₖ₋₂) - damping·Xₖ + driveₖ, for so many pieces of n sites.
func slowRing(x, drive []float64, damping float64, pieces, n, arcs int, out sink) {
	sites := pieces * n
	x[sites] = afterArc(x[0], arcs)
	a, b, c := beforeArc(x[sites-2], arcs), beforeArc(x[sites-1], arcs), x[0]
	for piece := range pieces {
		start := piece * n
		a, b, c, _ = slide(a, b, c, x[start:][1:][:n], func(k int, far, behind, here, ahead float64) {
			out(start, k, here, 1, math.FMA(-damping, here, math.FMA(ahead-far, behind, drive[start:][k])))
		})
	}
}

// LinearSteps advances whole rings x, which have one spare row, under one force for each step and site.
func LinearSteps(x, trials, forces []Lane, damping Lane, dt float64, pieces, n, steps int) {
	often(n, usualPiece)
	need(x, pieces*n+1)
	linearSteps(x, trials, forces, damping, dt, pieces, n, steps, 1)
}

// LinearArcSteps is LinearSteps for a ring in each group. The usual arc's trials stay in registers.
func LinearArcSteps(x, scratch, forces []Lane, damping Lane, dt float64, steps int) {
	often(len(x), usualPiece+1)
	linearSteps(x, scratch, forces, damping, dt, 1, len(x)-1, steps, GroupSize)
}

func linearSteps(x, trials, forces []float64, damping, dt float64, pieces, n, steps, arcs int) {
	need(trials, 3*len(x))
	need(forces, steps*pieces*n)
	for step := range steps {
		force := forces[step*pieces*n:]
		rungeKutta(x, trials, dt, func(state []float64, out sink) { slowRing(state, force, damping, pieces, n, arcs, out) })
	}
}

// PolynomialSteps is LinearSteps with X²(higher₀ + higher₁X + ...) taken from the force.
func PolynomialSteps(x, trials, forces, higher []Lane, damping Lane, dt float64, steps, arcs int) {
	n := len(x) - 1
	need(trials, 3*len(x))
	need(forces, steps*n)
	drive := trials[2*len(x):]
	for step := range steps {
		rungeKutta(x, trials, dt, func(state []float64, out sink) {
			for k, force := range forces[step*n:][:n] {
				power := state[k]
				for _, coefficient := range higher {
					power *= state[k]
					force = math.FMA(-coefficient, power, force)
				}
				drive[k] = force
			}
			slowRing(state, drive, damping, 1, n, arcs, out)
		})
	}
}

// TwoScaleSteps advances the two-scale model. The state is n values of X, one
// spare row, n·j values of Y and two spare rows. The model holds the constants named below.
func TwoScaleSteps(state, trials []Lane, model []float64, dt float64, n, j, steps, arcs int) {
	need(model, 6)
	forcing, fastForcing, damping, h, b, c := model[0], model[1], model[2], model[3], model[4], model[5]
	often(j, usualFast)
	first := n + 1
	end := first + n*j
	need(state, end+2)
	need(trials, 3*len(state))
	drive := trials[2*len(state):]
	coupling, rate, fastDamping := h*c/b, c*b, damping/b
	for range steps {
		rungeKutta(state, trials, dt, func(s []float64, out sink) {
			// dYᵢ/dt = cb·[Yᵢ₊₁(Yᵢ₋₁ - Yᵢ₊₂) - Yᵢ/b + (fastForcing + h·Xₖ)/b²]
			s[end], s[end+1] = afterArc(s[first], arcs), afterArc(s[first+1], arcs)
			u, v, w := beforeArc(s[end-1], arcs), s[first], s[first+1]
			for k := range n {
				start, push := first+k*j, math.FMA(h/(b*b), s[k], fastForcing/(b*b))
				var sum float64
				u, v, w, sum = slide(u, v, w, s[start:][2:][:j], func(i int, behind, here, ahead, far float64) {
					out(start, i, here, rate, math.FMA(-fastDamping, here, math.FMA(behind-far, ahead, push)))
				})
				drive[k] = math.FMA(-coupling, sum, forcing)
			}
			slowRing(s, drive, damping, 1, n, arcs, out)
		})
	}
}
