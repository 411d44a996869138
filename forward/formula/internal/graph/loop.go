package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// chunkSize is about how many numbers a kernel gets at once: enough to hide the
	// cost of its call, and few enough that a loop's buffers stay in the nearest cache.
	chunkSize = 1024
	// mostSpread is the most numbers that a constant may take to be kept once for each lane.
	mostSpread = 16 * chunkSize
)

// A loop goes over rows a chunk at a time, so that its memory does not grow with
// them. A chunk is some rows of all lanes, and elementwise kernels take it as one
// long vector: it is a few rows of a wide block, or many rows of a single lane.
type loop struct {
	p *Program
	pass
	// The present chunk has size rows from first on; a full one has most.
	most, first, size int
	// The steps are taken for each chunk, and the others once.
	before, steps, after []func()
	// results holds the memory of the nodes that the loop stores.
	results map[*Node]lanes.Vec

	// chunks points at the present chunk of each node, which lies in a buffer or is a view.
	chunks  map[*Node]*lanes.Vec
	buffers []*lanes.Vec
	views   []*view
	// readers counts the nodes that have yet to read a node. After the last, the
	// buffer that it borrowed is spare.
	readers  map[*Node]int
	borrowed map[*Node]bool
	spare    []*lanes.Vec
}

// A view is the present chunk of a node that is stored.
type view struct{ chunk, all lanes.Vec }

func (p *Program) newLoop(in pass, results []*Node) *loop {
	most := min(in.rows, max(chunkSize/p.width/stripes, 1)*stripes)
	l := &loop{
		p: p, pass: in, most: most, size: most, results: map[*Node]lanes.Vec{},
		chunks: map[*Node]*lanes.Vec{}, readers: map[*Node]int{}, borrowed: map[*Node]bool{},
	}
	for _, n := range results {
		l.results[n], l.readers[n] = p.rows(n.Length), 1
	}
	for _, n := range results {
		l.countReaders(n.chunked())
	}
	for _, n := range results {
		if n.reduces() {
			l.reduce(n)
		} else {
			l.chunksOf([]*Node{n})
		}
	}
	return l
}

// schedule hands the loop to the program. A single chunk needs only its steps.
func (l *loop) schedule() {
	steps := l.steps
	if l.most < l.rows {
		steps = []func(){l.run}
	}
	for _, step := range slices.Concat(l.before, steps, l.after) {
		l.p.schedule(l.level, step)
	}
}

func (l *loop) run() {
	width := l.p.width
	for l.first = 0; l.first < l.rows; l.first += l.most {
		if size := min(l.most, l.rows-l.first); size != l.size {
			l.size = size
			for _, b := range l.buffers {
				*b = (*b)[:size*width]
			}
		}
		for _, v := range l.views {
			v.chunk = v.all[l.first*width:][:l.size*width]
		}
		for _, step := range l.steps {
			step()
		}
	}
}

func (l *loop) countReaders(nodes []*Node) {
	for _, n := range nodes {
		if l.readers[n]++; l.readers[n] == 1 && l.computes(n) {
			l.countReaders(n.chunked())
		}
	}
}

// computes reports whether the loop computes n from chunks of its arguments.
func (l *loop) computes(n *Node) bool {
	in, planned := l.p.passes[n]
	return l.p.fits(n, l.pass) && l.p.stored[n] == nil && (!planned || in == l.pass)
}

// chunksOf adds the steps that compute the nodes, and returns where their chunks will be.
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

// read is chunksOf for the arguments of the next step, which may write over them.
func (l *loop) read(args []*Node) []*lanes.Vec {
	chunks := l.chunksOf(args)
	for _, arg := range args {
		if l.readers[arg]--; l.readers[arg] == 0 && l.borrowed[arg] {
			l.spare = append(l.spare, l.chunks[arg])
		}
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
	case n.Level == Constant && width > 1 && n.Length*width > mostSpread:
		dst := l.borrow(n)
		l.steps = append(l.steps, func() { kernel.Spread(dst.Fold(width), n.Values[l.first:][:l.size]) })
		return dst
	}
	return l.newView(l.p.store(n))
}

func (l *loop) newView(all lanes.Vec) *lanes.Vec {
	v := &view{all, all}
	l.views = append(l.views, v)
	return &v.chunk
}

func (l *loop) newBuffer() *lanes.Vec {
	l.buffers = append(l.buffers, new(l.p.rows(l.most)))
	return l.buffers[len(l.buffers)-1]
}

// borrow returns where the chunks of n go.
func (l *loop) borrow(n *Node) *lanes.Vec {
	if all := l.results[n]; all != nil {
		return l.newView(all)
	}
	l.borrowed[n] = true
	if len(l.spare) == 0 {
		return l.newBuffer()
	}
	b := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	return b
}
