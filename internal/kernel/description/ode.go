package description

import "math"

// The rows of a clock, which is where one lane's solver of an ODE stands.
const (
	// TimeRow is the time reached, and StepRow the length of the step under way, or 0.
	TimeRow = iota
	StepRow
	// WantedRow is the step that the error allows, or 0 before the first.
	WantedRow
	// TakenRow is 1 if the last step was accepted.
	TakenRow
	// MethodRow is Explicit, Implicit or Failed.
	MethodRow
	// ForcedRow counts the steps in succession that were too short to divide, and missed the tolerance.
	ForcedRow
	// StepsRow and StiffRow count the steps since the last output: all, and those that stability held back.
	StepsRow
	StiffRow
	ClockRows
)

// The methods by which a lane steps.
const (
	Explicit = iota
	Implicit
	Failed
)

// resolution is the least step that a solver tells apart at time t, some hundred roundings.
func resolution(t, remaining float64) float64 {
	return math.FMA(0x1p-44, math.Abs(t), 0x1p-100*remaining)
}

// PlanStep chooses the next step towards target in the lanes that have the given method, and 0 in
// the others. The rates jump after so much time: a step ends just short of that, and the next crosses it.
func PlanStep(clock []Lane, target, untilJump Lane, method float64) {
	need(clock, ClockRows)
	t := clock[TimeRow]
	remaining := target - t
	wanted := pick(clock[WantedRow] == 0, remaining*(1.0/16), clock[WantedRow])
	margin := resolution(math.Abs(t)+lesser(untilJump, remaining), remaining)
	reach := lesser(untilJump+pick(untilJump > 2*margin, -margin, margin), remaining)
	// Equal steps reach the end as soon as the longest would, with less error.
	step := reach / -math.Floor(-reach/greater(wanted, resolution(t, remaining)))
	clock[WantedRow], clock[StepRow] = wanted, pick(clock[MethodRow] == method && remaining > 0, step, 0)
}

// AddStages sets dst = base + scale·Σ weightⱼ·stageⱼ, where each stage has the rows of dst.
func AddStages(dst, base, stages []Lane, scale Lane, weights []float64) {
	n := len(dst)
	need(base, n)
	need(stages, n*len(weights))
	often(len(weights), 1, 2, 3, 4, 5, 6, 7)
	for i := range dst {
		dst[i] = math.FMA(scale, weighted(stages[i:], n, weights), base[i])
	}
}

func weighted(x []float64, stride int, weights []float64) float64 {
	sum := 0.0
	for j, weight := range weights {
		sum = math.FMA(weight, x[j*stride], sum)
	}
	return sum
}

// JudgeStep moves y to the trial if each of its estimated errors is within the tolerance, and
// chooses the next step, for errors that grow as its power order. The rates are those at y.
//
// Errors are relative, so the states' units do not matter. Only near 0 is a state measured
// against its peak, the largest size that it has had, or else against the other states.
func JudgeStep(clock, y, peaks, rates, trial, errors []Lane, target Lane, tolerance, order, mostSteps float64) {
	const ofOwnPeak, ofAnyPeak, mostForced = 1e-13, 1e-24, 3
	need(clock, ClockRows)
	need(peaks, len(y))
	need(rates, len(y))
	need(trial, len(y))
	need(errors, len(y))
	highest := 1e-250
	for i, value := range y {
		peaks[i] = greater(math.Abs(value), peaks[i])
		highest = greater(peaks[i], highest)
	}
	// A sum of products with 0 is NaN if one of the factors is not finite.
	ratio, atStart, atEnd := 1e-10, 0.0, 0.0
	for i, value := range y {
		allowed := math.FMA(tolerance, greater(math.Abs(value), math.Abs(trial[i])), math.FMA(ofOwnPeak, peaks[i], ofAnyPeak*highest))
		ratio = greater(math.Abs(errors[i])/allowed, ratio)
		atStart, atEnd = math.FMA(0, value+rates[i], atStart), math.FMA(0, trial[i]+errors[i], atEnd)
	}
	ratio = pick(atEnd == 0, lesser(ratio, 1e10), 1e10)

	t, step := clock[TimeRow], clock[StepRow]
	moving := step > 0
	forced := moving && ratio > 1 && step <= 4*resolution(t, target-t)
	accepted := moving && atEnd == 0 && (ratio <= 1 || forced)
	for i, value := range y {
		y[i] = pick(accepted, trial[i], value)
	}
	clock[TakenRow] = indicator(accepted)
	clock[TimeRow] = pick(accepted, pick(step >= target-t, target, t+step), t)

	next := step * greater(lesser(0.9*exp(logPositive(ratio)*(-1/order)), 10), 0.1)
	// A step that was cut short says little about how long one may be.
	next = pick(accepted && (forced || next > step), greater(next, clock[WantedRow]), next)
	if moving {
		clock[WantedRow], clock[ForcedRow], clock[StepsRow] = next, pick(forced, clock[ForcedRow]+1, 0), clock[StepsRow]+1
		clock[MethodRow] = pick(atStart == 0 && clock[ForcedRow] <= mostForced && clock[StepsRow] <= mostSteps, clock[MethodRow], Failed)
	}
}

// WatchStiffness ends a step of Dormand and Prince's method, whose seven stages are given: the last
// stage of an accepted step is the first of the next. The last two stages are rates at points
// that differ by step·Σ weightⱼ·stageⱼ, so they show the fastest rate of decay λ (Hairer and
// Wanner, Solving Ordinary Differential Equations II, IV.2). A lane turns implicit
// once more steps than patience have been longer than 1/λ.
func WatchStiffness(clock, stages, peaks []Lane, weights []float64, patience float64) {
	n := len(peaks)
	need(clock, ClockRows)
	need(stages, 7*n)
	need(weights, 6)
	accepted := clock[TakenRow] == 1
	ofRates, ofPoints := 0.0, 0.0
	for i, peak := range peaks {
		last, unit := stages[6*n+i], 1/(peak+1e-100)
		ofRates = greater(math.Abs(last-stages[5*n+i])*unit, ofRates)
		ofPoints = greater(math.Abs(weighted(stages[i:], n, weights[:6]))*unit, ofPoints)
		stages[i] = pick(accepted, last, stages[i])
	}
	stiff := clock[StiffRow] + indicator(accepted && ofRates > ofPoints)
	clock[StiffRow], clock[MethodRow] = stiff, pick(stiff > patience && clock[MethodRow] == Explicit, Implicit, clock[MethodRow])
}

// FactorShifted sets lu to the triangular factors of shift·I - jacobian, which is n×n, with the
// reciprocals of the pivots on the diagonal. It takes an entry that is not finite for 0. It
// exchanges no rows: a poor pivot spoils one step, and a shorter step has a larger shift.
func FactorShifted(lu, jacobian []Lane, shift Lane, n int) {
	need(lu, n*n)
	need(jacobian, n*n)
	for i, entry := range jacobian {
		lu[i] = pick(math.Abs(entry) <= math.MaxFloat64, -entry, 0)
	}
	for i := range n {
		row := lu[i*n:]
		row[i] += shift
		for j := range i {
			// Most states affect few others.
			if row[j] != 0 {
				above := lu[j*n:]
				multiple := row[j] * above[j]
				row[j] = multiple
				for k := j + 1; k < n; k++ {
					row[k] = math.FMA(-multiple, above[k], row[k])
				}
			}
		}
		row[i] = 1 / row[i]
	}
}

// SolveFactored replaces x by the solution of the system whose factors [FactorShifted] gave.
func SolveFactored(x, lu []Lane) {
	n := len(x)
	need(lu, n*n)
	for i := range x {
		x[i] -= products(lu[i*n:], x[:i])
	}
	for done := range n {
		i := n - 1 - done
		x[i] = (x[i] - products(lu[i*n+i+1:], x[i+1:])) * lu[i*n+i]
	}
}
