package chains

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/spool"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// sdErrorLimit is the relative Monte Carlo error within which a standard deviation is known well enough.
const sdErrorLimit = 0.04

// A Posterior sums up the draws of one replicate of a fit. It is empty in any other stage.
type Posterior struct {
	// Marginals describes the first variables: all the parameters, and derived ones up to [maxDiagnosed].
	Marginals  []Marginal
	Parameters int
	// LogDensityGap is how far the chains' mean log densities lie apart, if that sets them in different modes.
	LogDensityGap float64
	// Climb is how far a chain's first kept log density lies below all the late ones, if that shows it still on its way.
	Climb float64
	// Divergent is the share of the steps that diverged, or NaN without gradients.
	Divergent float64
	Sketches  []Sketch
}

// A Marginal describes one variable.
type Marginal struct {
	Lower, Median, Upper float64
	convergence.Result
	// SDError is the relative Monte Carlo error of its standard deviation. Only an automatic fit has it.
	SDError float64
}

func (p Posterior) converged() bool {
	return !p.diverges() && p.Climb == 0 && !slices.ContainsFunc(p.Marginals[:p.Parameters], func(m Marginal) bool { return !m.Converged() })
}

// nearlyIndependent reports whether every parameter's effective sample is more than two thirds of the draws.
func (p Posterior) nearlyIndependent(draws int) bool {
	return 3*p.leastESS() >= float64(2*draws)
}

// imprecise lists the variables whose standard deviations are not known well enough, the worst first.
func (p Posterior) imprecise() (variables []int) {
	for v, m := range p.Marginals {
		if m.SDError > sdErrorLimit {
			variables = append(variables, v)
		}
	}
	slices.SortStableFunc(variables, func(a, b int) int { return cmp.Compare(p.Marginals[b].SDError, p.Marginals[a].SDError) })
	return variables
}

func (p *Posterior) code(c *state.Coder) {
	c.Ints(&p.Parameters)
	c.Floats(&p.Divergent, &p.LogDensityGap, &p.Climb)
	state.List(c, &p.Sketches, (*Sketch).code)
	state.List(c, &p.Marginals, func(m *Marginal, c *state.Coder) {
		c.Floats(&m.Lower, &m.Median, &m.Upper, &m.Rhat, &m.BulkESS, &m.TailESS, &m.SDError)
	})
}

const (
	// maxDiagnosed bounds the variables whose draws a fit ranks, unless it has more parameters.
	maxDiagnosed = 1000
	// diagnosedDraws bounds the draws of a chain that it ranks. A longer chain is thinned by a power of 2.
	diagnosedDraws = 10_000
	// batches is the number of parts of each chain, whose differences give the error of a standard deviation.
	batches = 8
)

// thinning is the spacing of the draws that are ranked, when so many have been kept.
func thinning(kept int) int {
	spacing := 1
	for kept > spacing*diagnosedDraws {
		spacing *= 2
	}
	return spacing
}

// A diagnoser spools the draws of a fit. It thins more as the chains grow, and never looks at
// their final length, so a longer run can go on from a shorter one.
type diagnoser struct {
	// The spool has a series for each chain, row and replicate. The rows are the variables and then the log density.
	spool       *spool.Spool
	rows, width int
	// batches holds the totals at the end of each, in an automatic fit.
	batches []subtotal
	totals  *totals
	// shared holds the marginals that the metrics have ranked the draws for, of the replicate that is about to be described.
	shared map[int]Marginal
}

func newDiagnoser(b *block) *diagnoser {
	w := b.worker
	d := &diagnoser{rows: 1 + min(len(w.variables), max(len(b.Target.Space().Names()), maxDiagnosed)), width: b.width, totals: b.totals}
	d.spool = spool.New(len(w.Starts)*d.rows*d.width, min(w.Kept(), diagnosedDraws), b.savepoint.Log("diagnosed"))
	return d
}

func (d *diagnoser) watch(b *block) error {
	kept := b.iteration - b.burnIn
	if kept <= 0 || kept%thinning(kept) != 0 {
		return nil
	}
	if b.worker.Fit.Automatic && kept%(b.worker.Kept()/batches) == 0 {
		d.batches = append(d.batches, d.totals.subtotal())
	}
	if d.spool.Full() {
		defer b.stopwatch.pause()()
	}
	for _, chain := range b.Observe() {
		for _, rows := range [][]float64{chain.Variables.Flat()[:(d.rows-1)*d.width], chain.LogDensity} {
			if err := d.spool.Write(rows); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *diagnoser) Code(c *state.Coder) {
	c.Values(d.spool)
	d.totals.codeSubtotals(c, &d.batches)
}

// share returns what takes in a replicate's marginals from the metrics, or nil if they see other draws than a fit ranks.
func (d *diagnoser) share(kept int) func(*metrics.Draws) {
	if d.shared = map[int]Marginal{}; thinning(kept) > 1 {
		return nil
	}
	return func(draws *metrics.Draws) {
		d.shared[draws.Variable] = Marginal{Lower: draws.Quantile(0.025), Median: draws.Quantile(0.5), Upper: draws.Quantile(0.975), Result: *draws.Diagnose()}
	}
}

// posterior describes the block's i-th replicate.
func (d *diagnoser) posterior(ctx context.Context, b *block, i int) (p Posterior, err error) {
	final := b.outcomes[i].Final()
	p.Parameters, p.Divergent = len(b.Target.Space().Names()), final.Statistic(samplers.Divergent)
	chains, workspace := make([][]float64, len(b.worker.Starts)), &b.worker.workspace
	for row := 0; row < d.rows && ctx.Err() == nil; row++ {
		if m, known := d.shared[row]; known && row < d.rows-1 {
			m.SDError = d.sdError(row, i)
			p.Marginals = append(p.Marginals, m)
			continue
		}
		for c := range chains {
			if chains[c], err = d.read(chains[c], (c*d.rows+row)*d.width+i, b.kept(i)); err != nil {
				return p, err
			}
		}
		if row == d.rows-1 {
			p.LogDensityGap, p.Climb = gapBetween(chains), climbOf(chains)
			break
		}
		m := Marginal{math.NaN(), math.NaN(), math.NaN(), workspace.Sort(chains).Diagnose(), d.sdError(row, i)}
		if !slices.ContainsFunc(chains, func(draws []float64) bool { return slices.ContainsFunc(draws, math.IsNaN) }) {
			m.Lower, m.Median, m.Upper = workspace.Quantile(0.025), workspace.Quantile(0.5), workspace.Quantile(0.975)
		}
		p.Marginals = append(p.Marginals, m)
	}
	return p, ctx.Err()
}

// read returns the evenly spaced draws of a series, in the given room.
func (d *diagnoser) read(room []float64, series, kept int) ([]float64, error) {
	all := slices.Grow(room[:0], d.spool.Steps())[:d.spool.Steps()]
	err := d.spool.Read(all, series, 0)
	even, spacing := all[:0], thinning(kept)
	for i, step := 0, 1; i < len(all); i, step = i+1, step+thinning(step+1) {
		if step%spacing == 0 {
			even = append(even, all[i])
		}
	}
	return even, err
}

// climbOf returns how far the lowest of the chains' first log densities lies below all of their second halves, if
// that is far, and else 0. Ranks hardly notice a few such draws, which can still ruin a mean.
func climbOf(chains [][]float64) float64 {
	const far, least = 5, 10
	first, lowest, sd := math.Inf(1), math.Inf(1), 0.0
	for _, draws := range chains {
		if late := draws[len(draws)/2:]; len(late) > 1 {
			first, lowest, sd = min(first, draws[0]), min(lowest, slices.Min(late)), max(sd, stats.Average(late).SD)
		}
	}
	if climb := lowest - first; climb > max(far*sd, least) {
		return climb
	}
	return 0
}

// gapBetween returns the range of the chains' means, if it is far wider than each chain, and else 0.
func gapBetween(chains [][]float64) float64 {
	const far = 5
	var means, sds []float64
	for _, draws := range chains {
		estimate := stats.Average(draws)
		means, sds = append(means, estimate.Mean), append(sds, estimate.SD)
	}
	if gap := slices.Max(means) - slices.Min(means); gap > far*max(slices.Max(sds), 1) {
		return gap
	}
	return 0
}

// sdError compares the batches' mean squared deviations from the overall mean. It is NaN without batches.
func (d *diagnoser) sdError(v, lane int) float64 {
	var all stats.Moments
	var parts []stats.Moments
	for c, chain := range d.totals.chains {
		steps, sum, squares := 0, 0.0, 0.0
		for _, end := range d.batches {
			endSum, endSquares := end.chains[c].at(v, lane)
			parts = append(parts, moments(end.steps-steps, chain.Origin.Row(v)[lane], endSum-sum, endSquares-squares))
			steps, sum, squares = end.steps, endSum, endSquares
			all.Merge(parts[len(parts)-1])
		}
	}
	variances := make([]float64, len(parts))
	for i, part := range parts {
		variances[i] = math.FMA(part.Mean-all.Mean, part.Mean-all.Mean, part.Scatter/part.Count)
	}
	variance := stats.Average(variances)
	return variance.MCSE / variance.Mean / 2
}
