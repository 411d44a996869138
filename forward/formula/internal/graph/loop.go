package graph

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// chunkSize is about how many numbers a kernel gets at once: enough to hide the
	// cost of its call, and few enough that a loop's buffers stay in the nearest cache.
	chunkSize = 512
	// mostSpread is the most numbers that a constant may take to be kept once for each lane.
	mostSpread = 8 * chunkSize
)

// A loop goes over rows a chunk at a time, so that its memory does not grow with
// them. A chunk is some rows of all lanes, and elementwise kernels take it as one
// long vector: it is a few rows of a wide block, or many rows of a single lane.
type loop struct {
	p     *Program
	level Level
	// The present chunk has size rows from first on; a full one has most.
	rows, most, first, size int
	steps                   []func()

	// chunks points at the present chunk of each node.
	chunks  map[*Node]*lanes.Vec
	buffers []*lanes.Vec
	// readers counts the nodes that have yet to read a node. After the last, the
	// buffer that it borrowed is spare.
	readers  map[*Node]int
	borrowed map[*Node]bool
	spare    []*lanes.Vec
}

func (p *Program) newLoop(rows int, level Level) *loop {
	most := min(rows, max(chunkSize/p.width/stripes, 1)*stripes)
	return &loop{
		p: p, level: level, rows: rows, most: most, size: most,
		chunks: map[*Node]*lanes.Vec{}, readers: map[*Node]int{}, borrowed: map[*Node]bool{},
	}
}

// schedule hands the loop to the program. A single chunk needs only its steps.
func (l *loop) schedule() {
	if l.most < l.rows {
		l.p.schedule(l.level, l.run)
		return
	}
	for _, step := range l.steps {
		l.p.schedule(l.level, step)
	}
}

func (l *loop) run() {
	for l.first = 0; l.first < l.rows; l.first += l.most {
		if size := min(l.most, l.rows-l.first); size != l.size {
			l.size = size
			for _, b := range l.buffers {
				*b = (*b)[:size*l.p.width]
			}
		}
		for _, step := range l.steps {
			step()
		}
	}
}

// stream adds the steps that compute the nodes, and returns where their chunks will be.
func (l *loop) stream(nodes ...*Node) []*lanes.Vec {
	l.countReaders(nodes)
	return l.chunksOf(nodes)
}

func (l *loop) countReaders(nodes []*Node) {
	for _, n := range nodes {
		if l.readers[n]++; l.readers[n] == 1 && l.computes(n) {
			l.countReaders(l.reads(n))
		}
	}
}

// reads returns the arguments of which n takes chunks.
func (l *loop) reads(n *Node) []*Node {
	if scalesColumn(n) {
		return n.args[2:]
	}
	return n.args
}

// scalesColumn reports whether n is a scalar times data plus a third, as the terms of a linear predictor are.
func scalesColumn(n *Node) bool {
	return n.op == opMulAdd && n.args[0].Scalar() && !n.args[1].Scalar() && n.args[1].Level == Constant
}

// computes reports whether the loop computes n from chunks of its arguments.
func (l *loop) computes(n *Node) bool {
	rowWise := n.kind == elementwise && !n.Scalar() || n.kind == recurrence || n.kind == filter
	return rowWise && n.Length == l.rows && n.Level == l.level && l.p.stored[n] == nil && !l.p.isScalarWork(n)
}

func (l *loop) chunksOf(nodes []*Node) []*lanes.Vec {
	chunks := make([]*lanes.Vec, len(nodes))
	for i, n := range nodes {
		if l.chunks[n] == nil {
			l.chunks[n] = l.newChunk(n)
		}
		chunks[i] = l.chunks[n]
	}
	return chunks
}

func (l *loop) newChunk(n *Node) *lanes.Vec {
	width := l.p.width
	switch {
	case l.computes(n):
		return l.compute(n)
	case n.Scalar():
		return l.tile(n)
	case n.kind == selection && !n.index.consecutive:
		return l.gather(n)
	case n.Level == Constant && width > 1 && n.Length*width > mostSpread:
		dst := l.borrow(n)
		l.steps = append(l.steps, func() { kernel.Spread(dst.Fold(width), n.Values[l.first:][:l.size]) })
		return dst
	}
	all := l.p.store(n)
	view := new(all)
	if l.most < l.rows {
		l.steps = append(l.steps, func() { *view = all[l.first*width:][:l.size*width] })
	}
	return view
}

func (l *loop) newBuffer() *lanes.Vec {
	l.buffers = append(l.buffers, new(l.p.rows(l.most)))
	return l.buffers[len(l.buffers)-1]
}

func (l *loop) borrow(n *Node) *lanes.Vec {
	l.borrowed[n] = true
	if len(l.spare) == 0 {
		return l.newBuffer()
	}
	b := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	return b
}

func (l *loop) release(nodes []*Node) {
	for _, n := range nodes {
		if l.readers[n]--; l.readers[n] == 0 && l.borrowed[n] {
			l.spare = append(l.spare, l.chunks[n])
		}
	}
}
