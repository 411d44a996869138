package main

import (
	"fmt"
	"slices"
	"strings"
)

var wrapperTypes = map[role]string{laneNumber: "Vec", laneColumn: "*Mat", number: "float64", table: "[]float64", count: "int"}

// wrappers returns the functions of package lanes, which check shapes and take a path.
func wrappers(f *file) string {
	p := &goPrinter{}
	p.linef("package lanes\n\nimport (\n\"unsafe\"\n\n%q\n%q\n%q\n)", lanesImport+"/internal/arm64", lanesImport+"/internal/portable", lanesImport+"/internal/x86")
	for _, k := range f.kernels {
		p.wrapper(k)
	}
	return p.String()
}

func (k *kernel) wrapperName() string {
	if k.private {
		return strings.ToLower(k.name[:1]) + k.name[1:]
	}
	return k.name
}

func (p *goPrinter) wrapper(k *kernel) {
	doc := strings.Replace(strings.TrimSpace(k.doc), k.name, k.wrapperName(), 1)
	p.linef("\n// %s", strings.ReplaceAll(doc, "\n", "\n// "))
	p.linef("func %s(%s) {", k.wrapperName(), joined(k.params, ", ", func(p *param) string { return p.name + " " + wrapperTypes[p.role] }))

	width := func(p *param) string {
		if p.role == laneColumn {
			return p.name + ".width"
		}
		return "len(" + p.name + ")"
	}
	inLanes := slices.DeleteFunc(slices.Clone(k.params), func(p *param) bool { return !p.perLane() })
	p.linef("laneCount := %s", width(inLanes[0]))
	if len(inLanes) > 1 {
		differs := joined(inLanes[1:], " || ", func(p *param) string { return width(p) + " != laneCount" })
		p.linef("if %s {\npanic(%q)\n}", differs, "lanes: the arguments of "+k.wrapperName()+" differ in width")
	}
	if n := k.groupSize(); n > 1 {
		p.linef("if laneCount%%%d != 0 {\npanic(%q)\n}", n, "lanes: "+k.wrapperName()+" needs whole groups of lanes")
	}
	p.begin(k, true)
	p.block(k.checks)

	passed := joined(arguments(k), ", ", func(a argument) string { return a.passed })
	p.linef(`switch {
	case hasNEON && current == NEON:
		arm64.%[1]sNEON(%[2]s)
	case !hasX86 || current == Portable:
		portable.%[1]s(%[2]s)
	case current == AVX2 || laneCount < %[3]d:
		x86.%[1]sAVX2(%[2]s)
	default:
		x86.%[1]sAVX512(%[2]s)
	}
	}`, k.name, passed, zmm.lanes)
}

// declarations returns the Go side of the assembly.
func declarations(pkg string, f *file, paths ...path) string {
	return "package " + pkg + "\n" + joined(f.kernels, "", func(k *kernel) string {
		return joined(paths, "", func(p path) string {
			return fmt.Sprintf("\n//go:noescape\nfunc %s%s(%s)\n", k.name, p.name, signatureOf(arguments(k)))
		})
	})
}

// testTable lists every kernel beside its description, for the test that compares them.
func testTable(files []*file) string {
	rows := joined(files, "", func(f *file) string {
		return joined(f.kernels, "", func(k *kernel) string {
			names := joined(k.params, " ", func(p *param) string { return p.name })
			versions := joined(k.versions, ", ", func(v version) string {
				return "{" + joined(v.sizes, ", ", func(s size) string { return fmt.Sprintf("%q: %d", s.param.name, s.value) }) + "}"
			})
			return fmt.Sprintf("{%q, %q, %s, kernels.%[1]s, %[4]d, []sizes{%s}},\n", k.name, names, k.wrapperName(), k.groupSize(), versions)
		})
	})
	return fmt.Sprintf("package lanes\n\nimport %q\n\nvar described = []description{\n%s}\n", lanesImport+"/internal/kernels", rows)
}
