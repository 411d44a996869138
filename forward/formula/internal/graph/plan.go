package graph

import (
	"maps"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A pass is one loop over rows. Its results read only what passes of earlier stages have stored,
// so one loop serves them all, and computes once what they have in common.
type pass struct {
	level       Level
	rows, stage int
}

// mostKept is the most numbers of a node that is stored so that a later pass need not compute it again.
const mostKept = 1 << 16

// rowWise reports whether a chunk of n follows from chunks of its arguments, and from the chunks before.
func (n *Node) rowWise() bool {
	switch n.kind {
	case elementwise:
		return !n.Scalar()
	case selection:
		return !n.index.consecutive
	}
	return n.kind == recurrence || n.kind == filter || n.kind == combination
}

// reduces reports whether n takes in count rows of its arguments, a chunk at a time.
func (n *Node) reduces() bool {
	return n.kind == dotProduct || n.kind == maxRow || n.kind == scatter || n.kind == columnDots
}

// loopRows is the number of rows of the loop that computes n.
func (n *Node) loopRows() int {
	if n.reduces() {
		return n.count
	}
	return n.Length
}

// chunked returns the arguments of which a loop gives n chunks.
func (n *Node) chunked() []*Node {
	switch {
	case n.kind == selection:
		return nil
	case n.kind == filter:
		return n.args[:n.states()]
	case n.kind == combination, n.kind == columnDots:
		return n.args[:1]
	case scalesColumn(n):
		return n.args[2:]
	}
	return n.args
}

func (p *Program) looped(n *Node) bool { return (n.rowWise() || n.reduces()) && !p.isScalarWork(n) }

// fits reports whether a pass can compute n as it goes.
func (p *Program) fits(n *Node, in pass) bool {
	return n.rowWise() && n.Length == in.rows && n.Level == in.level && !p.isScalarWork(n)
}

// streams reports whether the loop that computes n can compute its argument too.
func (p *Program) streams(n, arg *Node) bool {
	return p.looped(n) && p.fits(arg, pass{level: n.Level, rows: n.loopRows()}) && slices.Contains(n.chunked(), arg)
}

// plan gives a pass to each node that a loop must store.
func (p *Program) plan(outputs []*Node) {
	order := ancestry(outputs...)
	stages, whole := p.stages(order)
	for _, n := range outputs {
		whole[n] = true
	}
	// needed holds the first and the last stage that takes chunks of a node.
	needed := map[*Node][2]int{}
	for _, n := range slices.Backward(order) {
		if !p.looped(n) {
			continue
		}
		first, last := needed[n][0], needed[n][1]
		if whole[n] {
			first = stages[n]
		}
		if whole[n] || first != last && n.Length*p.width <= mostKept {
			in := pass{n.Level, n.loopRows(), first}
			p.passes[n], p.results[in], last = in, append(p.results[in], n), first
		}
		for _, arg := range n.chunked() {
			if others, ok := needed[arg]; ok {
				needed[arg] = [2]int{min(first, others[0]), max(last, others[1])}
			} else {
				needed[arg] = [2]int{first, last}
			}
		}
	}
	for _, results := range p.results {
		slices.Reverse(results)
	}
}

// stages returns the earliest stage of each node, and the set of those that another reads as a whole.
func (p *Program) stages(order []*Node) (stages map[*Node]int, whole map[*Node]bool) {
	stages, whole = map[*Node]int{}, map[*Node]bool{}
	for _, n := range order {
		for _, arg := range n.args {
			ready := stages[arg]
			if p.looped(arg) && !p.streams(n, arg) {
				ready, whole[arg] = ready+1, true
			}
			if arg.Level == n.Level {
				stages[n] = max(stages[n], ready)
			}
		}
	}
	return stages, whole
}

// loopFor stores n, and with it the other results of its pass.
func (p *Program) loopFor(n *Node) lanes.Vec {
	in, planned := p.passes[n]
	results := p.results[in]
	if !planned {
		in, results = pass{n.Level, n.loopRows(), -1}, []*Node{n}
	}
	l := p.newLoop(in, results)
	l.schedule()
	maps.Copy(p.stored, l.results)
	return p.stored[n]
}
