package graph

import "math"

// A scalarProgram is arithmetic on single numbers, wherever they lie. An instruction costs a
// fraction of a kernel's call, so it takes the nodes that have too few numbers to repay
// one. Each instruction rounds once, and so gives the bits that the kernel would.
type scalarProgram []instruction

// few is the most numbers, over all lanes, of a node that goes in a scalar program.
const few = 8

// An instruction sets dst = x·y + z, or x/z if y is nil. A nil z is the last result, which is still in a register.
type instruction struct{ dst, x, y, z *float64 }

func (s *scalarProgram) run() {
	var result float64
	for _, in := range *s {
		if in.z != nil {
			result = *in.z
		}
		if in.y != nil {
			result = math.FMA(*in.x, *in.y, result)
		} else {
			result = *in.x / result
		}
		*in.dst = result
	}
}

func (p *Program) emit(in instruction) {
	if p.scalars == nil {
		s := new(scalarProgram)
		p.schedule(PerRun, s.run)
		p.scalars = s
	} else if (*p.scalars)[len(*p.scalars)-1].dst == in.z {
		in.z = nil
	}
	*p.scalars = append(*p.scalars, in)
}

// Adding -0 changes no number, not even the sign of a 0.
var one, minusOne, minusZero = constant([]float64{1}), constant([]float64{-1}), constant([]float64{math.Copysign(0, -1)})

// operands returns the x, y and z of the instructions for the rows of n, or nil if there are none.
func operands(n *Node) []*Node {
	switch {
	case n.op == opMulAdd:
		return n.args
	case n.op == opMul:
		return []*Node{n.args[0], n.args[1], minusZero}
	case n.op == opAdd:
		return []*Node{n.args[0], one, n.args[1]}
	case n.op == opSub:
		return []*Node{n.args[1], minusOne, n.args[0]}
	case n.op == opDiv:
		return []*Node{n.args[0], nil, n.args[1]}
	case n.kind == stack, n.kind == selection:
		return []*Node{n, one, minusZero}
	}
	return nil
}

// isScalarWork reports whether n is computed by a scalar program.
func (p *Program) isScalarWork(n *Node) bool {
	return n.Level == PerRun && max(n.Length, n.count)*p.width <= few && (n.kind == dotProduct || operands(n) != nil)
}

// emitNode makes the instructions that compute n into dst.
func (p *Program) emitNode(dst []float64, n *Node) {
	for i := range dst {
		switch row, lane := i/p.width, i%p.width; {
		case n.kind == dotProduct:
			sum := new(0.0)
			for row := range n.count {
				p.emit(instruction{&dst[i], p.address(n.args[0], row, lane), p.address(n.args[1], row, lane), sum})
				sum = &dst[i]
			}
		case n.kind == stack && n.args[row].Level < PerRun:
			dst[i] = *p.address(n, row, lane)
		default:
			of := operands(n)
			p.emit(instruction{&dst[i], p.address(of[0], row, lane), p.address(of[1], row, lane), p.address(of[2], row, lane)})
		}
	}
}

// address returns where one number of n lies. Picking and joining rows copy nothing.
func (p *Program) address(n *Node, row, lane int) *float64 {
	if n == nil {
		return nil
	}
	switch row = min(row, n.Length-1); {
	case n.Level == Constant:
		return &n.Values[row]
	case n.kind == selection:
		return p.address(n.args[0], n.index.rows[row], lane)
	case n.kind == stack:
		return p.address(n.args[row], 0, lane)
	}
	return &p.store(n)[row*p.width+lane]
}
