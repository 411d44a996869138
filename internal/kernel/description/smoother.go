package description

import "math"

// SmoothStates differentiates Σ weights[t]·ln dst[t], for the dst of [FilterStates]. It puts in slopes
// the derivatives by the logs of the densities, then by the transitions, and then by start.
func SmoothStates(slopes, weights, densities, transitions, start, scratch []Lane, block int) {
	states, rows := len(start), len(weights)
	need(densities, states*rows)
	need(transitions, states*states)
	need(slopes, states*(states+1+rows))
	need(scratch, states*(states+3)+rows)
	often(len(start), 2, 3)
	law, later, filtered := scratch[:states], scratch[states:][:states], scratch[2*states:][:states]
	shares, totals := scratch[3*states:][:states*states], scratch[states*(states+3):]
	byChain := slopes[states*rows:][:states*(states+1)]

	// The pass forwards leaves each observation's law where its slopes will go.
	seen := 0
	for t := range weights {
		seen = restart(law, start, seen, block)
		for k := range law {
			slopes[k*rows+t] = law[k]
		}
		totals[t] = observe(law, densities[t:], transitions, scratch[states:], rows)
	}
	for i := range byChain {
		byChain[i] = 0
	}
	// In the pass backwards, law is that of the next observation's state, and later the derivatives by its logs.
	for k := range law {
		law[k], later[k] = 1, 0
	}
	for i := range weights {
		t := rows - 1 - i
		shareOut(shares, filtered, slopes[t:], densities[t:], law, later, totals[t], rows)
		rest := weights[t]
		for k := range law {
			passed := 0.0
			for j := range law {
				byChain[k*states+j] += shares[k*states+j]
				passed = math.FMA(shares[k*states+j], transitions[k*states+j], passed)
			}
			later[k], rest = passed, rest-passed
		}
		for k := range law {
			law[k], later[k] = slopes[k*rows+t], math.FMA(filtered[k], rest, later[k])
			slopes[k*rows+t] = later[k]
		}
		if seen == 1 {
			for k := range law {
				byChain[states*states+k] += quotient(later[k], start[k])
				law[k], later[k] = 1, 0
			}
			seen = block + 1
		}
		seen--
	}
}

// shareOut sets filtered to the law of the state once its observation is seen, and shares
// to what this step adds to the derivative by each transition: filtered[k]·later[j]/next[j].
func shareOut(shares, filtered, law, densities, next, later []float64, total float64, apart int) {
	const largestExponent = 700
	states := len(next)
	inverse, least := 1/total, 1.0
	for k := range next {
		filtered[k] = greater(0, law[k*apart]) * greater(0, densities[k*apart]) * inverse
	}
	for j := range next {
		ratio := later[j] / next[j]
		least = lesser(next[j], least)
		for k := range next {
			shares[k*states+j] = filtered[k] * ratio
		}
	}
	if greater(0, least)*total < dominant {
		for k := range next {
			inLogs := logOfPacked(law[k*apart]) + logOfPacked(densities[k*apart]) - logOfPacked(total)
			filtered[k] = exp(inLogs)
			for j := range next {
				shares[k*states+j] = later[j] * exp(lesser(inLogs-logOfPacked(next[j]), largestExponent))
			}
		}
	}
}
