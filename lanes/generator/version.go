package main

import (
	"go/ast"
	"slices"
)

// mostUnrolled is the longest loop of constant length that is written out.
const mostUnrolled = 10

// A size is an int parameter, or the length of a slice parameter, with one of its values.
type size struct {
	param *param
	value int
}

// anySize is the value of a hint that leaves its size open.
const anySize = -1

// A version is a kernel's work for fixed sizes. With its loops written out and its
// scratch in registers, it takes about half the instructions, and gives the same bits.
type version struct {
	sizes []size
	body  []*instr
}

// hint records the values of a size that the description asks versions for.
func (l *lowering) hint(at ast.Node, of *value, values []*value) {
	if of.constant || slices.ContainsFunc(l.hints, func(sizes []size) bool { return sizes[0].param == of.param }) {
		return
	}
	if of.param == nil {
		l.refuse(at, "only an int parameter, or the length of a parameter, can have versions")
	}
	var sizes []size
	for _, v := range values {
		sizes = append(sizes, size{of.param, int(v.bits)})
	}
	l.hints = append(l.hints, sizes)
}

// versions lowers f again for every combination of the hinted sizes.
func versions(s *source, f *ast.FuncDecl, params []*param, hints [][]size, fixed []size) (all []version) {
	if len(hints) == 0 && len(fixed) > 0 {
		return []version{{fixed, work(forwardScratch(lower(s, f, params, fixed).code()))}}
	}
	for i := 0; len(hints) > 0 && i < len(hints[0]); i++ {
		more := fixed
		if hints[0][i].value != anySize {
			more = append(slices.Clip(fixed), hints[0][i])
		}
		all = append(all, versions(s, f, params, hints[1:], more)...)
	}
	return all
}

// argumentName names the argument that holds the size.
func (s size) argumentName() string {
	if s.param.role == count {
		return s.param.argumentName()
	}
	return s.param.lengthName()
}
