package main

import "strings"

// An argument is one machine word that a wrapper passes to a path.
type argument struct {
	name, goType string
	// passed is the wrapper's expression for it.
	passed string
}

func (p *param) perLane() bool { return p.role == laneNumber || p.role == laneColumn }

// argumentName has a suffix because the assembler reserves names such as g.
func (p *param) argumentName() string { return p.name + "Arg" }
func (p *param) lengthName() string   { return p.name + "Len" }

// length is the wrapper's expression for the parameter's length.
func (p *param) length() string {
	if p.role == laneColumn {
		return p.name + ".Rows()"
	}
	return "len(" + p.name + ")"
}

// arguments lists what every path of a kernel takes.
func arguments(k *kernel) []argument {
	measured := map[*param]bool{}
	for in := range walk(k.body) {
		measured[in.param] = measured[in.param] || in.op == opLength
	}
	for _, v := range k.versions {
		for _, s := range v.sizes {
			measured[s.param] = s.param.role != count
		}
		for in := range walk(v.body) {
			measured[in.param] = measured[in.param] || in.op == opLength
		}
	}
	args := []argument{{"width", "int", "laneCount"}}
	for _, p := range k.params {
		arg := argument{p.argumentName(), "*float64", "unsafe.SliceData(" + p.name + ")"}
		if p.role == laneColumn {
			arg.passed = "unsafe.SliceData(" + p.name + ".Flat())"
		}
		if p.role == indexes {
			arg.goType = "*int"
		}
		if p.role == number || p.role == count {
			arg.goType, arg.passed = wrapperTypes[p.role], p.name
		}
		if args = append(args, arg); measured[p] {
			args = append(args, argument{p.lengthName(), "int", p.length()})
		}
	}
	return args
}

func signatureOf(args []argument) string {
	return joined(args, ", ", func(a argument) string { return a.name + " " + a.goType })
}

func joined[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
