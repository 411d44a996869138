package description

import "math"

// The forward algorithm works on packed probabilities. One above e^packedBelow is held as
// it is, which is fast. A smaller one is held as its log, which is negative and cannot underflow.
const (
	// The product of two that are held as they are is still a normal number.
	packedBelow = -345
	// Beside a sum of at least this, all that are held as logs are lost in the rounding.
	dominant = 1e-130
)

// Pack sets dst to the packed form of the probability whose log is x.
func Pack(dst *Lane, x Lane) { *dst = pack(x) }

// LogOfPacked sets dst to the log of a packed probability.
func LogOfPacked(dst *Lane, x Lane) { *dst = logOfPacked(x) }

func pack(x float64) float64 { return pick(x < packedBelow, x, exp(x)) }

func logOfPacked(x float64) float64 { return pick(x < 0, x, log(math.Abs(x))) }

// FilterStates is the forward algorithm of a hidden Markov model with K states.
// It sets dst[t] to the density of observation t given those before it, and
// carries in law the probabilities of the next observation's state. Densities
// holds each state's densities of the observations, state by state, none above 1.
// These three are packed. Transitions is the K×K matrix, row by row.
//
// After every block observations the law returns to start. Seen of the present
// block's observations came before this call.
func FilterStates(dst, law, densities, transitions, start, scratch []Lane, seen, block int) {
	states, rows := len(law), len(dst)
	need(densities, states*rows)
	need(transitions, states*states)
	need(start, states)
	need(scratch, 2*states)
	often(len(law), 2, 3)
	for t := range dst {
		seen = restart(law, start, seen, block)
		dst[t] = observe(law, densities[t:], transitions, scratch, rows)
	}
}

// restart returns the law to start if the block is over, and counts one more observation of the present block.
func restart(law, start []float64, seen, block int) int {
	if seen == block {
		seen = 0
	}
	if seen == 0 {
		for k := range law {
			law[k] = start[k]
		}
	}
	return seen + 1
}

// observe moves the law past one observation, whose densities lie so many rows apart, and returns its packed density.
func observe(law, densities, transitions, scratch []float64, apart int) float64 {
	states := len(law)
	joint, before := scratch[:states], scratch[states:]
	total := 0.0
	for k := range law {
		before[k] = law[k]
		joint[k] = greater(0, law[k]) * greater(0, densities[k*apart])
		total += joint[k]
	}
	inverse, least := 1/total, total
	for j := range law {
		next := 0.0
		for k := range law {
			next = math.FMA(joint[k], transitions[k*states+j], next)
		}
		law[j], least = next*inverse, lesser(next, least)
	}
	// A state that the likely ones cannot reach may yet explain later observations best.
	if least < dominant {
		for k := range law {
			joint[k] = logOfPacked(before[k]) + logOfPacked(densities[k*apart])
		}
		total = pack(predictInLogs(law, joint, transitions))
	}
	return total
}

// predictInLogs sets the packed law of the next state from the logs of the joint densities
// of the present state and observation. It returns the log of their sum.
func predictInLogs(law, joint, transitions []float64) float64 {
	total := joint[0]
	for _, term := range joint[1:] {
		total = logAddExp(total, term)
	}
	for j := range law {
		top := -math.MaxFloat64
		for k := range law {
			top = pick(transitions[k*len(law)+j] > 0, greater(joint[k], top), top)
		}
		next := 0.0
		for k := range law {
			next = math.FMA(exp(lesser(joint[k]-top, 0)), transitions[k*len(law)+j], next)
		}
		law[j] = pack(top - greater(total, -math.MaxFloat64) + log(next))
	}
	return total
}
