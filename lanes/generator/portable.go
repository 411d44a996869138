package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// portable returns the kernels as Go that takes one lane after another.
func portable(f *file) string {
	p := &goPrinter{}
	p.linef("package portable")
	for _, k := range f.kernels {
		// Each version is a function of its own, because Go inlines little into a long one.
		args := arguments(k)
		p.linef("\nfunc %s(%s) {", k.name, signatureOf(args))
		for i, v := range k.versions {
			p.linef("if %s {", joined(v.sizes, " && ", func(s size) string { return fmt.Sprint(s.argumentName(), " == ", s.value) }))
			p.linef("version%d%s(%s)\nreturn\n}", i, k.name, joined(args, ", ", func(a argument) string { return a.name }))
		}
		p.sweep(k, k.body)
		for i, v := range k.versions {
			p.linef("\nfunc version%d%s(%s) {", i, k.name, signatureOf(args))
			p.sweep(k, v.body)
		}
	}
	return p.String()
}

// sweep prints the loop over the lanes, which ends its function.
func (p *goPrinter) sweep(k *kernel, code []*instr) {
	p.begin(k, false)
	p.linef("for lane := 0; lane < width; lane += %d {", k.groupSize())
	p.block(inLockstep(coalesce(code), k.groupSize()))
	p.linef("}\n}")
}

// A goPrinter prints instructions as Go. It prints a pointer as its offset in
// bytes from its parameter, so that the collector never sees one past the end.
type goPrinter struct {
	strings.Builder
	names     map[*value]string
	kernel    *kernel
	inWrapper bool
}

func (p *goPrinter) begin(k *kernel, inWrapper bool) {
	p.names, p.kernel, p.inWrapper = map[*value]string{}, k, inWrapper
}

func (p *goPrinter) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *goPrinter) block(code []*instr) {
	for _, in := range code {
		switch in.op {
		case opStore:
			p.linef("%s = %s", p.element(in), p.name(in.args[2]))
		case opRequire:
			p.linef("if %s != %s {\npanic(dispatch.Misshapen(%q, %q, %[1]s, %[2]s))\n}", p.name(in.args[0]), p.name(in.args[1]), p.kernel.wrapperName(), in.param.name)
		case opLoop:
			p.linef("for %s := %s; %[1]s < %[3]s; %[1]s += %[4]s {", p.name(in.dst), p.name(in.args[0]), p.name(in.args[1]), p.name(in.args[2]))
		case opBranch:
			p.linef("if %s %v %s {", p.name(in.args[0]), in.relation, p.name(in.args[1]))
		case opWhere, opIfSome:
			p.linef("if %s {", p.name(in.args[0]))
		default:
			operator := ":="
			if p.names[in.dst] != "" {
				operator = "="
			}
			p.linef("%s %s %s", p.name(in.dst), operator, p.expression(in))
		}
		if p.block(in.body); in.orElse != nil {
			p.linef("} else {")
			p.block(in.orElse)
		}
		if in.isControl() {
			p.linef("}")
		}
	}
}

// expressions holds the Go for each opcode. The conversion of a product forbids
// the compiler to fuse it with a sum.
var expressions = map[opcode]string{
	opToFloat: "float64(%s)", opAdd: "%s + %s", opSub: "%s - %s", opMul: "%s * %s", opDiv: "%s / %s",
	opFMA: "fma(%s, %s, %s)", opNegatedFMA: "fma(-%s, %s, %s)", opSqrt: "sqrt(%s)", opFloor: "floor(%s)",
	opLesser: "lesser(%s, %s)", opGreater: "greater(%s, %s)", opPick: "pick(%s, %s, %s)", opMove: "%s",
	opAnd: "%s & %s", opOr: "%s | %s", opXor: "%s ^ %s",
	opShiftLeft: "%s << %s", opShiftRight: "%s >> %s", opRotateLeft: "rotateLeft(%s, %s)",
}

// expressionsByKind holds the exceptions to expressions.
var expressionsByKind = map[kind]map[opcode]string{
	float: {opMul: "float64(%s * %s)", opDiv: "float64(%s / %s)", opPick: "pickFloat(%s, %s, %s)", opAnd: "abs(%[1]s)", opXor: "-%[1]s"},
	mask:  {opAnd: "both(%s, %s)", opOr: "either(%s, %s)", opXor: "%s != %s"},
}

func (p *goPrinter) expression(in *instr) string {
	switch {
	case in.op == opArgument:
		return p.argument(in.param)
	case in.op == opLength && p.inWrapper:
		return in.param.length()
	case in.op == opLength:
		return in.param.lengthName()
	case in.op == opLoad:
		return p.element(in)
	case in.op == opCompare:
		return fmt.Sprint(p.name(in.args[0]), " ", in.relation, " ", p.name(in.args[1]))
	case in.op == opMove && in.dst.kind == word && in.args[0].kind == float:
		return "toBits(" + p.name(in.args[0]) + ")"
	case in.op == opMove && in.dst.kind == float && in.args[0].kind == word:
		return "fromBits(" + p.name(in.args[0]) + ")"
	}
	format := expressionsByKind[in.dst.kind][in.op]
	if format == "" {
		format = expressions[in.op]
	}
	var names []any
	for _, v := range in.args {
		names = append(names, p.name(v))
	}
	return fmt.Sprintf(format, names...)
}

func (p *goPrinter) argument(of *param) string {
	switch {
	case p.inWrapper:
		return of.name
	case of.perLane():
		return "8 * lane"
	case of.role == table, of.role == indexes:
		return "0"
	}
	return of.argumentName()
}

func (p *goPrinter) element(in *instr) string {
	offset := p.name(in.args[1]) + strings.Repeat("+8", in.vector)
	return fmt.Sprintf("*at(%s, %s+%s)", in.args[0].param.argumentName(), p.name(in.args[0]), offset)
}

func (p *goPrinter) name(v *value) string {
	x := math.Float64frombits(v.bits)
	switch {
	case v.rows > 0:
		return fmt.Sprintf("(%d * width)", 8*v.rows)
	case !v.constant:
		if p.names[v] == "" {
			p.names[v] = "v" + strconv.Itoa(len(p.names))
		}
		return p.names[v]
	case v.kind == mask:
		return strconv.FormatBool(v.bits != 0)
	case v.kind == word:
		return fmt.Sprintf("uint64(%#x)", v.bits)
	case v.kind != float:
		return strconv.Itoa(int(v.bits))
	case math.IsNaN(x), math.IsInf(x, 0), v.bits == signBit:
		return fmt.Sprintf("fromBits(%#x)", v.bits)
	}
	return fmt.Sprintf("float64(%v)", x)
}
