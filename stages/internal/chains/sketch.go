package chains

import (
	"errors"
	"slices"
	"sort"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/state"
)

// A sketch has rankBins counts of each of its chains and parameters, and about thinnedDraws draws of the first few.
const (
	sketchedParameters, sketchedChains, rankBins = 12, 16, 20
	thinnedParameters, thinnedDraws              = 5, 800
)

// The schemas of the outputs [results.Thinned] and [results.RankCounts].
var (
	thinnedColumns   = table.NewSchema(column.Replicate, column.Variable, column.VariableLabel, column.Chain, column.Draw, column.Value)
	rankCountColumns = table.NewSchema(column.Replicate, column.Variable, column.VariableLabel, column.Chain, column.Bin, column.Count)
)

// SketchTables lists what the review of a fit writes for figures.
var SketchTables = []results.Rows{
	{Output: results.Thinned, Columns: thinnedColumns, Count: thinnedParameters * thinnedDraws},
	{Output: results.RankCounts, Columns: rankCountColumns, Count: 4 * sketchedParameters * rankBins},
}

// A Sketch is what figures need of one chain's draws of one parameter.
type Sketch struct {
	Variable, Chain int
	// RankCounts has how many of the draws lie in each equal share of all the chains' draws.
	RankCounts, Thinned []float64
}

func (s *Sketch) code(c *state.Coder) {
	c.Ints(&s.Variable, &s.Chain)
	c.Slices(&s.RankCounts, &s.Thinned)
}

// mostTelling lists the parameters to sketch: the two that are farthest from converging,
// the scalars, the first element of each vector, the second, and so on.
func (p Posterior) mostTelling(names []string) []int {
	order, places, seen := make([]int, p.Parameters), make([]int, p.Parameters), map[string]int{}
	for v := range order {
		if order[v] = v; results.VectorOf(names[v]) != names[v] {
			seen[results.VectorOf(names[v])]++
			places[v] = seen[results.VectorOf(names[v])]
		}
	}
	worst := p.worstFirst()
	for _, v := range worst[:min(len(worst), 2)] {
		places[v] = -1
	}
	slices.SortStableFunc(order, func(a, b int) int { return places[a] - places[b] })
	return order[:min(len(order), sketchedParameters)]
}

// sketch adds its sketches to the posterior of the block's i-th replicate, if that is the one to be pictured.
func (d *diagnoser) sketch(b *block, i int, p *Posterior) (err error) {
	w := b.worker
	if b.replicates.First+i != w.Pictured {
		return nil
	}
	chains := make([][]float64, len(w.Starts))
	for place, v := range p.mostTelling(w.variables) {
		for c := range chains {
			if chains[c], err = d.read(chains[c], (c*d.rows+v)*d.width+i, b.kept(i)); err != nil {
				return err
			}
		}
		sorted, edges := w.workspace.Sort(chains), make([]float64, rankBins-1)
		for i := range edges {
			edges[i] = sorted.Quantile(float64(i+1) / rankBins)
		}
		shown := chains[:min(len(chains), sketchedChains)]
		for c, draws := range shown {
			s, spacing := Sketch{Variable: v, Chain: c + 1, RankCounts: make([]float64, rankBins)}, max(1, len(shown)*len(draws)/thinnedDraws)
			for i, x := range draws {
				if s.RankCounts[sort.SearchFloat64s(edges, x)]++; place < thinnedParameters && i%spacing == 0 {
					s.Thinned = append(s.Thinned, x)
				}
			}
			p.Sketches = append(p.Sketches, s)
		}
	}
	return nil
}

// writeSketches writes the tables of an outcome that has sketches. A cell has at most one such.
func (r Review) writeSketches(job *pipeline.Job, o Outcome) error {
	if len(o.Posterior.Sketches) == 0 {
		return nil
	}
	replicate := o.Final().Replicate
	thinned, ranks := table.NewWriter(job.Output(results.Thinned), thinnedColumns), table.NewWriter(job.Output(results.RankCounts), rankCountColumns)
	for _, s := range o.Posterior.Sketches {
		for i, x := range s.Thinned {
			thinned.Row(replicate, r.Variables[s.Variable], r.Labels[s.Variable], s.Chain, i+1, x)
		}
		for i, count := range s.RankCounts {
			ranks.Row(replicate, r.Variables[s.Variable], r.Labels[s.Variable], s.Chain, i+1, int(count))
		}
	}
	return errors.Join(thinned.Close(), ranks.Close())
}
