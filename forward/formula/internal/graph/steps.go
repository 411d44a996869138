package graph

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// The steps by which a loop fills the chunk of one node.

// tile fills a chunk with a scalar, once before the loop.
func (l *loop) tile(n *Node) *lanes.Vec {
	x, dst := l.p.store(n), l.newBuffer()
	if l.p.width == 1 {
		row := dst.Fold(len(*dst))
		l.p.schedule(n.Level, func() { kernel.Spread(row, x) })
	} else {
		rows := dst.Fold(l.p.width)
		l.p.schedule(n.Level, func() { kernel.Tile(rows, x) })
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
			kernel.Recur(dst.Fold(width), args[0].Fold(width), args[1].Fold(width), last)
		})
	}
	return dst
}

// addColumn repeats neither the factor for each row, nor the column for each lane.
func addColumn(dst, base, factor lanes.Vec, column []float64) {
	if width := len(factor); width > 1 {
		kernel.AddOuter(dst.Fold(width), base.Fold(width), column, factor)
	} else {
		lanes.AddScaled(dst, base, column, factor[0])
	}
}

func (l *loop) filter(n *Node) *lanes.Vec {
	k, width := n.states(), l.p.width
	chunks := l.chunksOf(n.args[:k])
	chain := l.p.store(&Node{kind: stack, args: n.args[k:], Length: k*k + k, Level: n.Level}).Fold(width)
	transitions, start := chain.Slice(0, k*k), chain.Slice(k*k, k*k+k)
	densities, law, scratch := l.p.rows(k*l.most), lanes.NewMat(k, width), lanes.NewMat(2*k, width)
	l.release(n.args)
	dst := l.borrow(n)
	l.steps = append(l.steps, func() {
		for i, chunk := range chunks {
			copy(densities[i*len(*dst):], *chunk)
		}
		kernel.FilterStates(dst.Fold(width), law, densities[:k*len(*dst)].Fold(width), transitions, start, scratch, l.first%n.count, n.count)
	})
	return dst
}
