package kernels

import "math"

// These kernels work on rings of values. With arcs = 1 a lane holds a whole ring.
// With arcs = GroupSize the lanes of a group each hold a stretch of one ring, so
// that a single ring fills a vector. Spare rows follow each stretch.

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

// A sink takes the value in row i of a state, and its derivative rate·slope.
type sink = func(i int, value, rate, slope float64)

// rungeKutta makes a classical fourth-order step. Its weighted sum of the first
// three slopes is recovered from the three trial states, so it is never stored.
func rungeKutta(x, scratch []float64, dt float64, derive func(state []float64, out sink)) {
	a, b, c := scratch, scratch[len(x):], scratch[2*len(x):]
	half := dt * 0.5
	derive(x, func(i int, value, rate, slope float64) { a[i] = math.FMA(half*rate, slope, value) })
	derive(a, func(i int, _, rate, slope float64) { b[i] = math.FMA(half*rate, slope, x[i]) })
	derive(b, func(i int, _, rate, slope float64) { c[i] = math.FMA(dt*rate, slope, x[i]) })
	derive(c, func(i int, value, rate, slope float64) {
		x[i] = math.FMA(held(2), b[i], math.FMA(half*rate, slope, a[i])+value-x[i]) * held(1.0/3)
	})
}

// slowRing gives dXₖ/dt = Xₖ₋₁(Xₖ₊₁ - Xₖ₋₂) - damping·Xₖ + driveₖ.
func slowRing(x, drive []float64, damping float64, arcs int, out sink) {
	n := len(drive)
	x[n] = afterArc(x[0], arcs)
	far, behind, here := beforeArc(x[n-2], arcs), beforeArc(x[n-1], arcs), x[0]
	for k, ahead := range x[1:][:n] {
		out(k, here, 1, math.FMA(-damping, here, math.FMA(ahead-far, behind, drive[k])))
		far = behind
		behind = here
		here = ahead
	}
}

// LinearSteps advances a ring x, which has one spare row, under one force for
// each step and site. The scratch has four times the rows of x.
func LinearSteps(x, scratch, forces []Lane, damping Lane, dt float64, steps, arcs int) {
	n := len(x) - 1
	need(scratch, 4*len(x))
	need(forces, steps*n)
	for step := range steps {
		force := forces[step*n:][:n]
		rungeKutta(x, scratch, dt, func(state []float64, out sink) { slowRing(state, force, damping, arcs, out) })
	}
}

// PolynomialSteps is LinearSteps with X²(higher₀ + higher₁X + ...) taken from the
// force.
func PolynomialSteps(x, scratch, forces, higher []Lane, damping Lane, dt float64, steps, arcs int) {
	n := len(x) - 1
	need(scratch, 4*len(x))
	need(forces, steps*n)
	drive := scratch[3*len(x):][:n]
	for step := range steps {
		rungeKutta(x, scratch, dt, func(state []float64, out sink) {
			for k, force := range forces[step*n:][:n] {
				power := state[k]
				for _, coefficient := range higher {
					power *= state[k]
					force = math.FMA(-coefficient, power, force)
				}
				drive[k] = force
			}
			slowRing(state, drive, damping, arcs, out)
		})
	}
}

// TwoScaleSteps advances the two-scale model. The state is n values of X, one
// spare row, n·j values of Y and two spare rows; the scratch has four times as many.
func TwoScaleSteps(state, scratch []Lane, forcing, fastForcing, damping, h, b, c, dt float64, n, j, steps, arcs int) {
	first := n + 1
	end := first + n*j
	need(state, end+2)
	need(scratch, 4*len(state))
	drive := scratch[3*len(state):][:n]
	coupling, rate, fastDamping := h*c/b, c*b, damping/b
	for range steps {
		rungeKutta(state, scratch, dt, func(s []float64, out sink) {
			// dYᵢ/dt = cb·[Yᵢ₊₁(Yᵢ₋₁ - Yᵢ₊₂) - Yᵢ/b + (fastForcing + h·Xₖ)/b²]
			s[end], s[end+1] = afterArc(s[first], arcs), afterArc(s[first+1], arcs)
			behind, here, ahead := beforeArc(s[end-1], arcs), s[first], s[first+1]
			for k := range n {
				push, sum := math.FMA(h/(b*b), s[k], fastForcing/(b*b)), 0.0
				start := first + k*j
				for i := start; i < start+j; i++ {
					far := s[2:][i]
					out(i, here, rate, math.FMA(-fastDamping, here, math.FMA(behind-far, ahead, push)))
					sum += here
					behind = here
					here = ahead
					ahead = far
				}
				drive[k] = math.FMA(-coupling, sum, forcing)
			}
			slowRing(s, drive, damping, arcs, out)
		})
	}
}
