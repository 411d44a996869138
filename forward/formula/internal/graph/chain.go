package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/lanes"
)

// A chain is elementwise nodes of which each is the only reader of the one before, so that [kernel.Chain] can compute them at once.
type chain struct {
	start *Node
	// links has the kernel's places, and nodes counts those that are in use.
	links [4]link
	nodes int
}

// functionPlace is that of the function among a chain's links.
const functionPlace = 2

// A link is one node of a chain, with its arguments other than the node before.
type link struct {
	step     int
	operands []*Node
}

var (
	// arithmeticSteps holds an op's step for each argument that can be the node before.
	arithmeticSteps = map[*Op][]int{
		opAdd: {description.Plus, description.Plus}, opSub: {description.Minus, description.From},
		opMul: {description.Times, description.Times}, opDiv: {description.Over, description.Into},
		opMulAdd: {description.TimesPlus, description.TimesPlus, description.PlusProduct},
	}
	functionSteps = map[*Op]int{
		Exp: description.TakeExp, opLogistic: description.TakeLogistic, Log: description.TakeLog, Sqrt: description.TakeRoot,
	}
)

// chainTo returns the longest chain that ends in n, and has no link beyond the given place.
func (l *loop) chainTo(n *Node, place int) chain {
	steps, function := arithmeticSteps[n.op], functionSteps[n.op]
	if function != description.Skip && place >= functionPlace {
		steps, place = []int{function}, functionPlace
	} else if place == functionPlace {
		place--
	}
	longest := chain{start: n}
	if place < 0 || scalesColumn(n) {
		return longest
	}
	for i, step := range steps {
		c := chain{start: n.args[i]}
		if l.computes(c.start) && l.readers[c.start] == 1 && l.chunks[c.start] == nil {
			c = l.chainTo(c.start, place-1)
		}
		if c.nodes++; c.nodes > longest.nodes {
			c.links[place] = link{step, slices.Delete(slices.Clone(n.args), i, i+1)}
			longest = c
		}
	}
	return longest
}

// computeChain adds the step for a chain that ends in n.
func (l *loop) computeChain(n *Node, c chain) *lanes.Vec {
	nodes := []*Node{c.start}
	for _, k := range c.links {
		nodes = append(nodes, k.operands...)
	}
	chunks := l.read(nodes)
	x, rest := chunks[0], chunks[1:]
	// The kernel takes x for the operands that it does not read.
	var y, z [len(c.links)]*lanes.Vec
	for i, k := range c.links {
		operands := slices.Concat(rest[:len(k.operands)], []*lanes.Vec{x, x})
		y[i], z[i], rest = operands[0], operands[1], rest[len(k.operands):]
	}
	dst, k := l.borrow(n), c.links
	l.steps = append(l.steps, func() {
		kernel.Chain(*dst, *x, k[0].step, *y[0], *z[0], k[1].step, *y[1], *z[1], k[2].step, k[3].step, *y[3], *z[3])
	})
	return dst
}
