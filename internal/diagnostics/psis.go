package diagnostics

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// MeanESS is the effective sample size of the mean of split chains, which it does not rank. It is NaN if they are too short.
func (w *Workspace) MeanESS(chains [][]float64) float64 {
	n := len(chains[0]) / 2
	if len(chains[0]) < minDraws {
		return math.NaN()
	}
	w.halves = w.halves[:0]
	for _, chain := range chains {
		w.halves = append(append(w.halves, chain[:n]...), chain[len(chain)-n:]...)
	}
	return w.ess(centre(w.halves, n))
}

// A LeftOut is what the draws of a posterior say of one observation, had it been left out.
type LeftOut struct {
	// LogDensity is its log predictive density given the other observations, and Fitted that given all.
	LogDensity, Fitted float64
	// ParetoK is the shape of the importance ratios' tail. It is NaN
	// if that is level, and +Inf if it has too few values to be fitted.
	ParetoK float64
}

// ReliableK is the Pareto k up to which so many draws give a reliable estimate.
func ReliableK(draws int) float64 { return min(1-math.Ln10/lanes.LogOf(float64(draws)), 0.7) }

// leastTail is the fewest ratios that a Pareto distribution is fitted to.
const leastTail = 5

// LeaveOut uses Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024), given an
// observation's log likelihood under each draw and the draws' relative efficiency. It ends any earlier [Workspace.Sort].
func (w *Workspace) LeaveOut(logLikelihoods []float64, efficiency float64) LeftOut {
	draws := len(logLikelihoods)
	if !w.Sort([][]float64{logLikelihoods}).finite() {
		return LeftOut{math.NaN(), math.NaN(), math.Inf(1)}
	}
	sorted := w.halves[:0]
	for _, r := range w.runs {
		for range max(r.Length, 1) {
			sorted = append(sorted, r.Value)
		}
	}
	w.halves, w.ratios = sorted, resize(w.ratios, draws)
	lowest, highest := sorted[0], sorted[draws-1]
	out := LeftOut{Fitted: highest + lanes.LogOf(sumOfExps(w.ratios, sorted, 1, -highest)/float64(draws))}

	// The ratios are 1/likelihood, in units of the largest. They fall, so the tail comes first.
	length := draws / 5
	if float64(draws)*efficiency > 225 {
		length = int(3 * math.Sqrt(float64(draws)/efficiency))
	}
	body := sumOfExps(w.ratios[length:], sorted[length:], -1, lowest)
	sumOfExps(w.ratios[:length], sorted[:length], -1, lowest)
	tail := w.ratios[:length]
	out.ParetoK = smooth(tail, w.ratios[length])

	// A ratio times its likelihood is the same in every draw, unless it was smoothed.
	products := float64(draws)
	weights := body + sum(tail)
	if !math.IsNaN(out.ParetoK) && !math.IsInf(out.ParetoK, 0) {
		lanes.Log(tail, tail)
		lanes.Add(tail, tail, sorted[:length])
		products += sumOfExps(tail, tail, 1, -lowest) - float64(length)
	}
	out.LogDensity = lowest + lanes.LogOf(products/weights)
	return out
}

// sumOfExps sets dst to exp(slope·x + intercept), and returns its sum.
func sumOfExps(dst, x lanes.Vec, slope, intercept float64) float64 {
	lanes.Affine(dst, x, slope, intercept)
	lanes.Exp(dst, dst)
	return sum(dst)
}

// smooth replaces the ratios above a cutoff, which fall from 1, by the quantiles of a
// generalised Pareto distribution, and returns its shape. If that is not finite, they stay.
func smooth(tail lanes.Vec, cutoff float64) (k float64) {
	if cutoff == 1 {
		return math.NaN()
	}
	excess := slices.Clone(tail)
	slices.Reverse(excess)
	lanes.Affine(excess, excess, 1, -cutoff)
	k, sigma := fitPareto(excess)
	if !(sigma > 0) {
		return math.Inf(1)
	}
	for i := range tail {
		tail[i] = (float64(i) + 0.5) / float64(len(tail))
	}
	lanes.Log(tail, tail)
	lanes.Affine(tail, tail, -k, 0)
	lanes.Expm1(tail, tail)
	for i, x := range tail {
		tail[i] = min(math.FMA(x, sigma/k, cutoff), 1)
	}
	return k
}

// fitPareto is Zhang and Stephens's (2009) estimate from rising values, with k drawn a little towards 0.5.
func fitPareto(x lanes.Vec) (k, sigma float64) {
	const priorCount, priorK = 10, 0.5
	n := float64(len(x))
	if len(x) < leastTail || x[(len(x)+2)/4-1] <= x[0] {
		return math.NaN(), math.NaN()
	}
	logs, quartile := make(lanes.Vec, len(x)), x[(len(x)+2)/4-1]
	// shape is the likeliest k for θ = -k/σ.
	shape := func(theta float64) float64 {
		lanes.Affine(logs, x, -theta, 0)
		lanes.Log1p(logs, logs)
		return sum(logs) / n
	}
	grid := 30 + int(math.Sqrt(n))
	thetas, weights := make(lanes.Vec, grid), make(lanes.Vec, grid)
	for j := range thetas {
		thetas[j] = 1/x[len(x)-1] + (1-math.Sqrt(float64(grid)/(float64(j)+0.5)))/(3*quartile)
		k := shape(thetas[j])
		weights[j] = n * (lanes.LogOf(-thetas[j]/k) - k - 1)
	}
	total := sumOfExps(weights, weights, 1, -slices.Max(weights))
	theta := lanes.Dot(thetas, weights) / total
	k = shape(theta)
	return math.FMA(n, k, priorCount*priorK) / (n + priorCount), -k / theta
}
