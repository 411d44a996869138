package main

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"path/filepath"
	"slices"
	"strings"
)

// A file holds the kernels of one description file.
type file struct {
	name    string
	kernels []*kernel
}

// A kernel is an exported function with no results of the description package, lowered.
type kernel struct {
	name, doc string
	// Public kernels are exported by package lanes, and private ones are the parts of
	// something that it offers itself. All others are in package kernel.
	public, private bool
	params          []*param
	// checks computes what the shapes must satisfy, and body does the work.
	checks, body []*instr
	versions     []version
}

// A param is one of a kernel's parameters.
type param struct {
	name string
	role role
}

// A role says what a parameter holds, and so what its caller passes.
type role int

const (
	laneNumber role = iota // Lane or *Lane: a Vec
	laneColumn             // []Lane: a *Mat
	number                 // float64, the same for all lanes
	table                  // []float64, the same for all lanes
	indexes                // []int, the same for all lanes
	count                  // int
)

var roles = map[string]role{
	"Lane": laneNumber, "*Lane": laneNumber, "[]Lane": laneColumn,
	"float64": number, "[]float64": table, "[]int": indexes, "int": count,
}

// source is the type-checked description package.
type source struct {
	*types.Info
	positions *token.FileSet
	functions map[types.Object]*ast.FuncDecl
}

func load(folder string) ([]*file, error) {
	s := &source{
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		positions: token.NewFileSet(),
		functions: map[types.Object]*ast.FuncDecl{},
	}
	pkg, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	trees := make([]*ast.File, len(pkg.GoFiles))
	for i, name := range pkg.GoFiles {
		if trees[i], err = parser.ParseFile(s.positions, filepath.Join(folder, name), nil, parser.ParseComments); err != nil {
			return nil, err
		}
	}
	config := types.Config{Importer: importer.ForCompiler(s.positions, "source", nil)}
	if _, err := config.Check("description", s.positions, trees, s.Info); err != nil {
		return nil, err
	}
	for _, tree := range trees {
		for _, f := range functionsIn(tree) {
			s.functions[s.Defs[f.Name]] = f
		}
	}
	var files []*file
	for i, tree := range trees {
		if kernels := s.kernelsIn(tree); kernels != nil {
			files = append(files, &file{strings.TrimSuffix(pkg.GoFiles[i], ".go"), kernels})
		}
	}
	return files, nil
}

func functionsIn(tree *ast.File) (functions []*ast.FuncDecl) {
	for _, declaration := range tree.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil {
			functions = append(functions, f)
		}
	}
	return functions
}

func (s *source) kernelsIn(tree *ast.File) (kernels []*kernel) {
	for _, f := range functionsIn(tree) {
		if !f.Name.IsExported() || f.Type.Results != nil {
			continue
		}
		if f.Doc == nil {
			s.refuse(f, "a kernel needs a doc comment")
		}
		k := &kernel{name: f.Name.Name, doc: f.Doc.Text()}
		k.public, k.private = hasDirective(tree.Comments[0], "public"), hasDirective(f.Doc, "private")
		for _, field := range f.Type.Params.List {
			role, known := roles[types.ExprString(field.Type)]
			if !known {
				s.refuse(field, "a kernel takes Lane, *Lane, []Lane, float64, []float64, []int and int")
			}
			for _, name := range field.Names {
				k.params = append(k.params, &param{name.Name, role})
			}
		}
		general := lower(s, f, k.params, nil)
		k.checks, k.body = prune(general.code(), opRequire), work(general.code())
		k.versions = versions(s, f, k.params, general.hints, nil)
		if k.groupSize() > 1 && k.has(opWhere, opIfSome) {
			s.refuse(f, "the lanes of a group step together, so a kernel with neighbours may branch only on ints")
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func hasDirective(comments *ast.CommentGroup, name string) bool {
	return slices.ContainsFunc(comments.List, func(c *ast.Comment) bool { return c.Text == "//lanes:"+name })
}

// refuse stops at a description that is outside the language.
func (s *source) refuse(at ast.Node, reason string) {
	log.Fatalf("%v: %s", s.positions.Position(at.Pos()), reason)
}
