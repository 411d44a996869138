package graph

import "math"

// A tape is arithmetic on single numbers, wherever they lie. An entry costs a fraction
// of a kernel's call, so a tape takes the nodes that have too few numbers to repay
// one. Each entry rounds once, and so gives the bits that the kernel would.
type tape []entry

// few is the most numbers, over all lanes, of a node that goes on a tape.
const few = 8

// An entry sets dst = x·y + z, or x/z if y is nil. A nil z is the last result, which is still in a register.
type entry struct{ dst, x, y, z *float64 }

func (t *tape) run() {
	var result float64
	for _, e := range *t {
		if e.z != nil {
			result = *e.z
		}
		if e.y != nil {
			result = math.FMA(*e.x, *e.y, result)
		} else {
			result = *e.x / result
		}
		*e.dst = result
	}
}

func (p *Program) enter(e entry) {
	if p.tape == nil {
		t := new(tape)
		p.schedule(PerRun, t.run)
		p.tape = t
	} else if (*p.tape)[len(*p.tape)-1].dst == e.z {
		e.z = nil
	}
	*p.tape = append(*p.tape, e)
}

// Adding -0 changes no number, not even the sign of a 0.
var one, minusOne, minusZero = constant([]float64{1}), constant([]float64{-1}), constant([]float64{math.Copysign(0, -1)})

// operands returns the x, y and z of the entries for the rows of n, or nil if there are none.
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

// taped reports whether n is computed on a tape.
func (p *Program) taped(n *Node) bool {
	return n.Level == PerRun && max(n.Length, n.count)*p.width <= few && (n.kind == dotProduct || operands(n) != nil)
}

// record makes the entries that compute n into dst.
func (p *Program) record(dst []float64, n *Node) {
	for i := range dst {
		switch row, lane := i/p.width, i%p.width; {
		case n.kind == dotProduct:
			sum := new(0.0)
			for row := range n.count {
				p.enter(entry{&dst[i], p.cell(n.args[0], row, lane), p.cell(n.args[1], row, lane), sum})
				sum = &dst[i]
			}
		case n.kind == stack && n.args[row].Level < PerRun:
			dst[i] = *p.cell(n, row, lane)
		default:
			of := operands(n)
			p.enter(entry{&dst[i], p.cell(of[0], row, lane), p.cell(of[1], row, lane), p.cell(of[2], row, lane)})
		}
	}
}

// cell returns where one number of n lies. Picking and joining rows copy nothing.
func (p *Program) cell(n *Node, row, lane int) *float64 {
	if n == nil {
		return nil
	}
	switch row = min(row, n.Length-1); {
	case n.Level == Constant:
		return &n.Values[row]
	case n.kind == selection:
		return p.cell(n.args[0], n.index.rows[row], lane)
	case n.kind == stack:
		return p.cell(n.args[row], 0, lane)
	}
	return &p.store(n)[row*p.width+lane]
}
