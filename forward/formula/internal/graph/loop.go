package graph

import "github.com/roadrunner/roadrunner/lanes"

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
	return rowWise && n.Length == l.rows && n.Level == l.level && l.p.stored[n] == nil && !l.p.taped(n)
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
		l.steps = append(l.steps, func() { lanes.Spread(dst.Fold(width), n.Values[l.first:][:l.size]) })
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

// tile fills a chunk with a scalar, once before the loop.
func (l *loop) tile(n *Node) *lanes.Vec {
	x, dst := l.p.store(n), l.newBuffer()
	if l.p.width == 1 {
		row := dst.Fold(len(*dst))
		l.p.schedule(n.Level, func() { lanes.Spread(row, x) })
	} else {
		rows := dst.Fold(l.p.width)
		l.p.schedule(n.Level, func() { lanes.Tile(rows, x) })
	}
	return dst
}

func (l *loop) gather(n *Node) *lanes.Vec {
	from, dst, width := l.p.store(n.args[0]), l.borrow(n), l.p.width
	l.steps = append(l.steps, func() { copyRows(*dst, from, n.index.rows[l.first:][:l.size], width) })
	return dst
}

// copyRows moves narrow rows as values, since a call of copy costs more than a few numbers do.
func copyRows(dst, from lanes.Vec, rows []int, width int) {
	switch width {
	case 1:
		dst = dst[:len(rows)]
		for i, row := range rows {
			dst[i] = from[row]
		}
	case 4:
		for i, row := range rows {
			numbers := [4]float64(from[4*row : 4*row+4])
			*(*[4]float64)(dst[4*i : 4*i+4]) = numbers
		}
	default:
		for i, row := range rows {
			copy(dst[i*width:], from[row*width:][:width])
		}
	}
}

func (l *loop) compute(n *Node) *lanes.Vec {
	if n.kind == filter {
		return l.filter(n)
	}
	args := l.chunksOf(l.reads(n))
	// These kernels may write over what they read.
	l.release(l.reads(n))
	dst := l.borrow(n)
	switch {
	case scalesColumn(n):
		factor, base, column := l.p.store(n.args[0]), args[0], n.args[1].Values
		l.steps = append(l.steps, func() { addColumn(*dst, *base, factor, column[l.first:][:l.size]) })
	case n.kind == elementwise:
		l.steps = append(l.steps, n.op.bind(dst, args))
	default:
		last, width := l.p.rows(1), l.p.width
		l.steps = append(l.steps, func() {
			if l.first == 0 {
				clear(last)
			}
			lanes.Recur(dst.Fold(width), args[0].Fold(width), args[1].Fold(width), last)
		})
	}
	return dst
}

// addColumn repeats neither the factor for each row, nor the column for each lane.
func addColumn(dst, base, factor lanes.Vec, column []float64) {
	if width := len(factor); width > 1 {
		lanes.AddOuter(dst.Fold(width), base.Fold(width), column, factor)
	} else {
		lanes.AddScaled(dst, base, column, factor[0])
	}
}

func (l *loop) filter(n *Node) *lanes.Vec {
	k, width := n.states(), l.p.width
	chunks := l.chunksOf(n.args[:k])
	chain := l.p.store(&Node{kind: stack, args: n.args[k:], Length: k*k + k, Level: n.Level}).Fold(width)
	transitions, start := chain.Slice(0, k*k), chain.Slice(k*k, k*k+k)
	densities, law, scratch := l.p.rows(k*l.most), lanes.NewMat(k, width), lanes.NewMat(k, width)
	l.release(n.args)
	dst := l.borrow(n)
	l.steps = append(l.steps, func() {
		for i, chunk := range chunks {
			copy(densities[i*len(*dst):], *chunk)
		}
		lanes.FilterStates(dst.Fold(width), law, densities[:k*len(*dst)].Fold(width), transitions, start, scratch, l.first%n.count, n.count)
	})
	return dst
}
