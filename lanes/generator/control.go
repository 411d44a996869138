package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// control emits a loop or a branch. Each of this block's variables that it
// assigns first moves into a value of its own, which the assignments overwrite.
func (l *lowering) control(s ast.Stmt, in *instr, body func(), orElse ast.Stmt) {
	var homes []*value
	for _, name := range assignedIn(s) {
		object := l.Uses[name]
		v := l.variables[object]
		if v == nil || v.level != l.level() || slices.Contains(homes, v.value) || (s.Pos() <= object.Pos() && object.Pos() < s.End()) {
			continue
		}
		if v.kind == pointer {
			l.refuse(name, "a loop or a branch cannot reassign a slice; index it instead")
		}
		home := &value{kind: v.kind, uniform: v.kind == integer}
		v.value = l.emit(&instr{op: opMove, dst: home, args: []*value{v.value}})
		l.changing[home], homes = true, append(homes, home)
	}
	if in.body = l.nested(body); orElse != nil {
		in.orElse = l.nested(func() { l.statement(orElse) })
	}
	l.emit(in)
	for _, home := range homes {
		delete(l.changing, home)
	}
}

// assignedIn returns the variables that s assigns, some of them more than once.
func assignedIn(s ast.Stmt) (names []*ast.Ident) {
	ast.Inspect(s, func(n ast.Node) bool {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		}
		for _, target := range targets {
			if name, ok := target.(*ast.Ident); ok {
				names = append(names, name)
			}
		}
		return true
	})
	return names
}

func (l *lowering) rangeLoop(s *ast.RangeStmt) {
	over := l.term(s.X)
	end := over.length
	if end == nil {
		end = over.value
	}
	l.loop(s, s.Key, intConstant(0), end, func(i *value) {
		if s.Value != nil {
			l.assign(s.Value, term{value: l.load(l.element(over.value, i))})
		}
		l.statement(s.Body)
	})
}

func (l *lowering) countingLoop(s *ast.ForStmt) {
	start, _ := s.Init.(*ast.AssignStmt)
	test, _ := s.Cond.(*ast.BinaryExpr)
	step, _ := s.Post.(*ast.IncDecStmt)
	if start == nil || test == nil || step == nil || test.Op != token.LSS || step.Tok != token.INC ||
		types.ExprString(test.X) != types.ExprString(start.Lhs[0]) {
		l.refuse(s, "write a loop with range, or as `for i := a; i < b; i++`")
	}
	l.loop(s, start.Lhs[0], l.value(start.Rhs[0]), l.value(test.Y), func(*value) { l.statement(s.Body) })
}

func (l *lowering) loop(s ast.Stmt, name ast.Expr, from, to *value, body func(i *value)) {
	round := func(i *value) {
		if name != nil {
			l.assign(name, term{value: i})
		}
		body(i)
	}
	if from.constant && to.constant && int(to.bits-from.bits) <= mostUnrolled {
		for i := int(from.bits); i < int(to.bits); i++ {
			round(intConstant(i))
		}
		return
	}
	in := &instr{op: opLoop, dst: &value{kind: integer, uniform: true}, args: []*value{from, l.snapshot(to), intConstant(1)}}
	l.control(s, in, func() {
		l.depth[in.dst] = l.level()
		round(in.dst)
	}, nil)
}

func (l *lowering) branch(s *ast.IfStmt) {
	in := l.condition(s.Cond)
	switch {
	case s.Init != nil:
		l.refuse(s.Init, "put this statement before the if")
	case in.op != opBranch && s.Else != nil:
		l.refuse(s.Else, "only an if that compares ints has an else; use pick, or a second if")
	case in.op != opBranch || !in.args[0].constant || !in.args[1].constant:
		l.control(s, in, func() { l.statement(s.Body) }, s.Else)
	case holds(in.args[0], in.relation, in.args[1]):
		l.statement(s.Body)
	case s.Else != nil:
		l.statement(s.Else)
	}
}

func (l *lowering) condition(e ast.Expr) *instr {
	if call, ok := e.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "some" {
		return &instr{op: opIfSome, args: []*value{l.value(call.Args[0])}}
	}
	if test, ok := e.(*ast.BinaryExpr); ok && l.kindOf(test.X) == integer {
		return &instr{op: opBranch, relation: test.Op, args: []*value{l.value(test.X), l.value(test.Y)}}
	}
	return &instr{op: opWhere, args: []*value{l.snapshot(l.value(e))}}
}
