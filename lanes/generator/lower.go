package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A term is what a Go expression stands for: a value, or memory.
type term struct {
	*value
	// length is set for a slice, whose value is then its first element's address.
	length *value
	// function is set, alone, for a function literal.
	function *ast.FuncDecl
}

// A variable is a Go variable's present term, and the level of its block.
type variable struct {
	term
	level int
}

// A lowering turns one kernel, with the functions that it calls, into instructions.
type lowering struct {
	*source
	*builder
	variables map[types.Object]*variable
	// fixed holds the sizes of this version, and hints those that the description asks for.
	fixed []size
	hints [][]size
}

func lower(s *source, f *ast.FuncDecl, params []*param, fixed []size) *lowering {
	l := &lowering{source: s, builder: newBuilder(), variables: map[types.Object]*variable{}, fixed: fixed}
	var args []term
	for i, p := range params {
		args = append(args, l.argument(p, parameters(f)[i]))
	}
	l.inline(f, args)
	return l
}

func parameters(f *ast.FuncDecl) (names []*ast.Ident) {
	for _, field := range f.Type.Params.List {
		names = append(names, field.Names...)
	}
	return names
}

func (l *lowering) argument(p *param, name *ast.Ident) term {
	k := pointer
	if p.role == number || p.role == count {
		k = l.kindOf(name)
	}
	t := term{value: l.pure(&instr{op: opArgument, param: p}, k)}
	_, byAddress := l.TypeOf(name).(*types.Pointer)
	switch {
	case p.role == laneColumn, p.role == table, p.role == indexes:
		t.length = l.pure(&instr{op: opLength, param: p}, integer)
	case p.role == laneNumber && !byAddress:
		t.value = l.load(t.value, intConstant(0))
	}
	for _, s := range l.fixed {
		if s.param == p && p.role == count {
			t.value = intConstant(s.value)
		} else if s.param == p {
			t.length = intConstant(s.value)
		}
	}
	return t
}

// require makes the wrapper check a parameter's length, which is then known.
func (l *lowering) require(slice term, length *value) {
	l.emit(&instr{op: opRequire, param: slice.param, args: []*value{slice.length, length}})
	for _, v := range l.variables {
		if v.value == slice.value && v.length == slice.length && !slice.length.constant {
			v.length = length
		}
	}
}

// inline lowers a call. A function may return only in its last statement.
func (l *lowering) inline(f *ast.FuncDecl, args []term) (results []term) {
	for i, name := range parameters(f) {
		l.variables[l.Defs[name]] = &variable{args[i], l.level()}
	}
	body := f.Body.List
	if f.Type.Results == nil {
		l.statements(body)
		return nil
	}
	for _, field := range f.Type.Results.List {
		for _, name := range field.Names {
			l.declareZero(name)
		}
	}
	last, returns := body[len(body)-1].(*ast.ReturnStmt)
	if !returns || last.Results == nil {
		l.refuse(f, "a function must end by returning its results")
	}
	l.statements(body[:len(body)-1])
	return l.terms(last.Results)
}

func (l *lowering) statements(list []ast.Stmt) {
	for _, s := range list {
		l.statement(s)
	}
}

func (l *lowering) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.ExprStmt:
		l.terms([]ast.Expr{s.X})
	case *ast.DeclStmt:
		l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		operator := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		one := constantOf(l.kindOf(s.X), 1)
		if one.kind == float {
			one = floatConstant(1)
		}
		l.assign(s.X, term{value: l.binary(s, operator, l.value(s.X), one)})
	case *ast.RangeStmt:
		l.rangeLoop(s)
	case *ast.ForStmt:
		l.countingLoop(s)
	case *ast.IfStmt:
		l.branch(s)
	default:
		l.refuse(s, "a kernel has assignments, calls, counting loops and ifs, and no other statement")
	}
}

func (l *lowering) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		if spec.(*ast.ValueSpec).Values != nil {
			l.refuse(spec, "declare a variable with a value by :=")
		}
		for _, name := range spec.(*ast.ValueSpec).Names {
			l.declareZero(name)
		}
	}
}

func (l *lowering) declareZero(name *ast.Ident) {
	l.variables[l.Defs[name]] = &variable{term{value: constantOf(l.kindOf(name), 0)}, l.level()}
}

func (l *lowering) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		operator := s.Tok - token.ADD_ASSIGN + token.ADD
		l.assign(s.Lhs[0], term{value: l.binary(s, operator, l.value(s.Lhs[0]), l.value(s.Rhs[0]))})
		return
	}
	terms := l.terms(s.Rhs)
	for i := range terms {
		terms[i].value = l.snapshot(terms[i].value)
	}
	for i, target := range s.Lhs {
		l.assign(target, terms[i])
	}
}

func (l *lowering) assign(target ast.Expr, t term) {
	name, isVariable := target.(*ast.Ident)
	switch {
	case !isVariable:
		base, offset := l.address(target)
		if !base.param.perLane() {
			l.refuse(target, "all lanes share this table, so none may write to it")
		}
		l.emit(&instr{op: opStore, args: []*value{base, offset, t.value}})
	case name.Name == "_":
	case l.Defs[name] != nil:
		l.variables[l.Defs[name]] = &variable{t, l.level()}
	case l.variables[l.Uses[name]].level == l.level():
		l.variables[l.Uses[name]].term = t
	default:
		l.emit(&instr{op: opMove, dst: l.variables[l.Uses[name]].value, args: []*value{t.value}})
	}
}
