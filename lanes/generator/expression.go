package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/bits"
)

const (
	signBit = 1 << 63
	allBits = math.MaxUint64
)

func (l *lowering) kindOf(e ast.Expr) kind {
	basic, ok := l.TypeOf(e).Underlying().(*types.Basic)
	switch {
	case !ok:
		return pointer
	case basic.Info()&types.IsFloat != 0:
		return float
	case basic.Info()&types.IsBoolean != 0:
		return mask
	case basic.Kind() == types.Uint64:
		return word
	}
	return integer
}

// terms lowers a list of expressions, or one call with several results.
func (l *lowering) terms(list []ast.Expr) (terms []term) {
	for _, e := range list {
		if call, ok := e.(*ast.CallExpr); ok && l.Types[e].Value == nil {
			terms = append(terms, l.call(call)...)
		} else {
			terms = append(terms, l.term(e))
		}
	}
	return terms
}

func (l *lowering) value(e ast.Expr) *value { return l.term(e).value }

func (l *lowering) term(expression ast.Expr) term {
	if c := l.Types[expression].Value; c != nil {
		return term{value: literal(l.kindOf(expression), c)}
	}
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return l.term(e.X)
	case *ast.Ident:
		if v := l.variables[l.ObjectOf(e)]; v != nil {
			return v.term
		}
	case *ast.CallExpr:
		return l.call(e)[0]
	case *ast.FuncLit:
		return l.functionLiteral(e)
	case *ast.IndexExpr, *ast.StarExpr:
		return term{value: l.load(l.address(e))}
	case *ast.SliceExpr:
		return l.slice(e)
	case *ast.BinaryExpr:
		return term{value: l.binary(e, e.Op, l.value(e.X), l.value(e.Y))}
	case *ast.UnaryExpr:
		return term{value: l.unary(e)}
	}
	l.refuse(expression, "a kernel cannot hold this expression")
	return term{}
}

func literal(k kind, c constant.Value) *value {
	switch {
	case k == float:
		x, _ := constant.Float64Val(c)
		return floatConstant(x)
	case k == word:
		n, _ := constant.Uint64Val(constant.ToInt(c))
		return constantOf(k, n)
	case k == integer:
		n, _ := constant.Int64Val(constant.ToInt(c))
		return intConstant(int(n))
	case constant.BoolVal(c):
		return constantOf(mask, allBits)
	}
	return constantOf(mask, 0)
}

// address returns where an element lies, as a pointer and an offset in bytes.
func (l *lowering) address(e ast.Expr) (base, offset *value) {
	if element, ok := e.(*ast.IndexExpr); ok {
		return l.element(l.value(element.X), l.value(element.Index))
	}
	return l.value(e.(*ast.StarExpr).X), intConstant(0)
}

func (l *lowering) element(slice, index *value) (base, offset *value) {
	return l.rebase(slice, l.offset(slice, index))
}

func (l *lowering) offset(base, index *value) *value {
	if !base.param.perLane() {
		return l.arithmetic(opMul, index, intConstant(8))
	}
	return l.arithmetic(opMul, index, rowStride)
}

func (l *lowering) load(base, offset *value) *value {
	loaded := &value{kind: float, uniform: !base.param.perLane()}
	if base.param.role == indexes {
		loaded.kind = integer
	}
	return l.emit(&instr{op: opLoad, dst: loaded, args: []*value{base, offset}})
}

func (l *lowering) slice(e *ast.SliceExpr) term {
	t := l.term(e.X)
	if e.High != nil {
		t.length = l.snapshot(l.value(e.High))
	}
	if e.Low != nil {
		low := l.value(e.Low)
		t = term{value: l.arithmetic(opAdd, t.value, l.offset(t.value, low)), length: l.arithmetic(opSub, t.length, low)}
	}
	return t
}

func (l *lowering) unary(e *ast.UnaryExpr) *value {
	x := l.value(e.X)
	switch {
	case e.Op == token.SUB && x.kind == float && x.constant:
		return constantOf(float, x.bits^signBit)
	case e.Op == token.SUB && x.kind == float:
		return l.apply(opXor, x, constantOf(float, signBit))
	case e.Op == token.NOT, e.Op == token.XOR && x.kind == word:
		return l.apply(opXor, x, constantOf(x.kind, allBits))
	}
	l.refuse(e, "a kernel cannot hold this operator")
	return nil
}

// operators lists what each kind of value can do.
var operators = map[kind]map[token.Token]opcode{
	integer: {token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul},
	float:   {token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul, token.QUO: opDiv},
	mask:    {token.LAND: opAnd, token.LOR: opOr, token.NEQ: opXor},
	word: {
		token.ADD: opAdd, token.SUB: opSub, token.AND: opAnd,
		token.OR: opOr, token.XOR: opXor, token.SHL: opShiftLeft, token.SHR: opShiftRight,
	},
}

func (l *lowering) binary(at ast.Node, operator token.Token, x, y *value) *value {
	op, known := operators[x.kind][operator]
	switch {
	case known && x.kind == integer:
		return l.arithmetic(op, x, y)
	case known && fold(op, x, y) != nil:
		return fold(op, x, y)
	case known && (y.constant || op != opShiftLeft && op != opShiftRight):
		return l.pure(&instr{op: op, args: []*value{x, y}}, x.kind)
	case x.kind == float && operator.Precedence() == token.EQL.Precedence():
		return l.pure(&instr{op: opCompare, relation: operator, args: []*value{x, y}}, mask)
	case x.kind == integer && operator == token.QUO && y.constant && bits.OnesCount64(y.bits) == 1:
		// Counts and indices are never negative, so a shift divides them.
		return l.arithmetic(opShiftRight, x, intConstant(bits.TrailingZeros64(y.bits)))
	}
	l.refuse(at, "a kernel cannot hold the operator "+operator.String()+" on these operands")
	return nil
}
