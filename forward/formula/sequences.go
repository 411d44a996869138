package formula

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerLaw("by", "column, hmm(...)", 2, 2, func(c *compiler, _ ast.Node, arguments []ast.Node) law {
		h, ok := c.law(arguments[1]).(*hmm)
		if !ok || h.by != nil {
			panic(c.mistakef(arguments[1], "by takes an hmm or an hmm_from; the rows of other distributions are independent as they are"))
		}
		h.by, h.byAt = c.groups(c.compile(arguments[0])), arguments[0]
		return h
	})
}

// filterSequences is [graph.Graph.Filter] for the rows of each group on their own. It pads the
// sequences of about one length to the same, with observations that tell nothing, and makes them its blocks.
func (h *hmm) filterSequences(c *compiler, densities, transitions []*graph.Node, rows int) *graph.Node {
	if h.by.Length != rows {
		panic(c.mistakef(h.byAt, "%s has %d entries, but the series has %d; give a group for each row", format(h.byAt), h.by.Length, rows))
	}
	g, sequences, batches := c.g, make([][]int, int(h.by.Bounds.High)), map[int][][]int{}
	for row, group := range h.by.Values {
		sequences[int(group)-1] = append(sequences[int(group)-1], row)
	}
	for _, sequence := range sequences {
		// A window has blocks of its own.
		for part := range slices.Chunk(sequence, cmp.Or(c.window.block, rows)) {
			size := bits.Len(uint(len(part)))
			batches[size] = append(batches[size], part)
		}
	}
	var filtered []*graph.Node
	places, first := make([]int, rows), 0
	for _, size := range slices.Sorted(maps.Keys(batches)) {
		batch := batches[size]
		block := len(slices.MaxFunc(batch, func(a, b []int) int { return len(a) - len(b) }))
		observed := g.Pattern(len(batch), block, func(i, t int) bool { return t < len(batch[i]) })
		padded := each(densities, func(x *graph.Node) *graph.Node {
			return g.Either(observed.Node, g.Arrange(x, len(batch), block, func(i, t int) int { return batch[i][min(t, len(batch[i])-1)] }).Node, g.Number(0))
		})
		filtered = append(filtered, g.Filter(padded, transitions, h.start.nodes, observed.Length, block))
		for _, sequence := range batch {
			for t, row := range sequence {
				places[row] = first + t
			}
			first += block
		}
	}
	return g.Select(g.Join(filtered...), places)
}
