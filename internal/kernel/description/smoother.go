package description

import "math"

// SmoothStates differentiates Σ weights[t]·ln dst[t], for the dst of [FilterStates]. It puts in slopes
// the derivatives by the logs of the densities, then by the transitions, and then by start.
func SmoothStates(slopes, weights, densities, transitions, start, scratch []Lane, block int) {
	states, rows := len(start), len(weights)
	need(densities, states*rows)
	need(transitions, states*states)
	need(slopes, states*(states+1+rows))
	need(scratch, 5*states+rows)
	often(len(start), 2, 3)
	law, later, filtered, passed := scratch[:states], scratch[states:][:states], scratch[2*states:][:states], scratch[3*states:][:states]
	ratios, totals := scratch[4*states:][:states], scratch[5*states:]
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
		// Filtered is the law of the state given its observation. The derivative by the transition from k to j
		// grows by filtered[k]·later[j]/law[j], and that by the log of filtered[k] is the sum of those times the transitions.
		least := 1.0
		for _, probability := range law {
			least = lesser(probability, least)
		}
		inLogs, inverse := greater(0, least)*totals[t] < dominant, 1/totals[t]
		for k := range law {
			ratios[k] = pick(inLogs, 0, later[k]/law[k])
			filtered[k] = pick(inLogs, 0, greater(0, slopes[k*rows+t])*greater(0, densities[k*rows+t])*inverse)
		}
		for k, probability := range filtered {
			sum, byRow, row := 0.0, byChain[k*states:], transitions[k*states:]
			for j, ratio := range ratios {
				byRow[j] = math.FMA(probability, ratio, byRow[j])
				sum = math.FMA(row[j], ratio, sum)
			}
			passed[k] = probability * sum
		}
		if inLogs {
			for k := range law {
				logFiltered := logOfPacked(slopes[k*rows+t]) + logOfPacked(densities[k*rows+t]) - logOfPacked(totals[t])
				filtered[k], passed[k] = exp(logFiltered), passInLogs(byChain[k*states:], transitions[k*states:], law, later, logFiltered)
			}
		}
		rest := weights[t]
		for _, part := range passed {
			rest -= part
		}
		for k := range law {
			law[k], later[k] = slopes[k*rows+t], math.FMA(filtered[k], rest, passed[k])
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

// passInLogs takes the step backwards for one state and its row of transitions, from the log of its filtered probability.
func passInLogs(byRow, row, law, later []float64, logFiltered float64) float64 {
	// Beyond it the transition is 0, or else later[j] is.
	const largestExponent = 700
	sum := 0.0
	for j := range law {
		share := later[j] * exp(lesser(logFiltered-logOfPacked(law[j]), largestExponent))
		byRow[j] += share
		sum = math.FMA(share, row[j], sum)
	}
	return sum
}
