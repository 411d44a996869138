package main

import (
	"fmt"
	"math"
)

func init() {
	register("ode", "The Lotka-Volterra equations as a formula, beside the same solver as a plain Go loop", func(b *bench) error {
		d := density{
			label: "predators", loop: predatorsByHand, point: []float64{0.6, 0.03, 0.74, 0.024, 28, 7},
			model: fmt.Sprintf("parameters: {k: {size: 6}}\ndensity: [u + v]\node: {time: 1..%d, states: {u: {initial: 'k[5]', "+
				"rate: '(k[1] - k[2] * v) * u'}, v: {initial: 'k[6]', rate: '(k[4] * u - k[3]) * v'}}}", predatorYears),
		}
		if err := d.survey(b, 1, 4); err != nil {
			return err
		}
		return d.compare(b, 64, 1)
	})
}

const predatorYears = 20

// predatorsByHand sums both populations over the years. It is Dormand and Prince's method written out
// for this system, and takes the formula's steps, but watches for neither stiffness nor failure.
func predatorsByHand(k []float64) (total float64) {
	rates := func(u, v float64) (float64, float64) { return (k[0] - k[1]*v) * u, (k[3]*u - k[2]) * v }
	u, v, t, wanted := k[4], k[5], 0.0, 1.0/16
	u1, v1 := rates(u, v)
	for year := 1.0; year <= predatorYears; year++ {
		for t < year {
			h := (year - t) / math.Ceil((year-t)/wanted)
			u2, v2 := rates(u+h*(1.0/5*u1), v+h*(1.0/5*v1))
			u3, v3 := rates(u+h*(3.0/40*u1+9.0/40*u2), v+h*(3.0/40*v1+9.0/40*v2))
			u4, v4 := rates(u+h*(44.0/45*u1-56.0/15*u2+32.0/9*u3), v+h*(44.0/45*v1-56.0/15*v2+32.0/9*v3))
			u5, v5 := rates(u+h*(19372.0/6561*u1-25360.0/2187*u2+64448.0/6561*u3-212.0/729*u4),
				v+h*(19372.0/6561*v1-25360.0/2187*v2+64448.0/6561*v3-212.0/729*v4))
			u6, v6 := rates(u+h*(9017.0/3168*u1-355.0/33*u2+46732.0/5247*u3+49.0/176*u4-5103.0/18656*u5),
				v+h*(9017.0/3168*v1-355.0/33*v2+46732.0/5247*v3+49.0/176*v4-5103.0/18656*v5))
			nextU := u + h*(35.0/384*u1+500.0/1113*u3+125.0/192*u4-2187.0/6784*u5+11.0/84*u6)
			nextV := v + h*(35.0/384*v1+500.0/1113*v3+125.0/192*v4-2187.0/6784*v5+11.0/84*v6)
			u7, v7 := rates(nextU, nextV)
			errorU := h * (71.0/57600*u1 - 71.0/16695*u3 + 71.0/1920*u4 - 17253.0/339200*u5 + 22.0/525*u6 - 1.0/40*u7)
			errorV := h * (71.0/57600*v1 - 71.0/16695*v3 + 71.0/1920*v4 - 17253.0/339200*v5 + 22.0/525*v6 - 1.0/40*v7)
			ratio := max(math.Abs(errorU)/max(u, nextU), math.Abs(errorV)/max(v, nextV)) / 1e-6
			next := h * min(max(0.9*math.Exp(-0.2*math.Log(ratio)), 0.1), 10)
			if ratio <= 1 {
				u, v, u1, v1 = nextU, nextV, u7, v7
				if next > h {
					next = max(next, wanted)
				}
				if h >= year-t {
					t = year
				} else {
					t += h
				}
			}
			wanted = next
		}
		total += u + v
	}
	return total
}
