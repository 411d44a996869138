package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var wrapperTypes = map[role]string{laneNumber: "Vec", laneColumn: "*Mat", number: "float64", table: "[]float64", indexes: "[]int", count: "int"}

// folder is that of the package that holds the kernel's wrapper.
func (k *kernel) folder() string {
	if k.public || k.private {
		return "lanes"
	}
	return kernelFolder
}

func (f *file) byFolder() map[string][]*kernel {
	groups := map[string][]*kernel{}
	for _, k := range f.kernels {
		groups[k.folder()] = append(groups[k.folder()], k)
	}
	return groups
}

// wrappers returns a file of the functions that check shapes and take a path.
func wrappers(folder string, kernels []*kernel) string {
	imports := []string{kernelFolder + "/arm64", kernelFolder + "/dispatch", kernelFolder + "/portable", kernelFolder + "/x86"}
	qualifier := ""
	if folder != "lanes" {
		imports, qualifier = append(imports, "lanes"), "lanes."
	}
	p := &goPrinter{}
	p.linef("package %s\n\nimport (\n\"unsafe\"\n\n%s)", filepath.Base(folder), importLines(imports...))
	for _, k := range kernels {
		p.wrapper(k, qualifier)
	}
	return p.String()
}

func importLines(folders ...string) string {
	return joined(folders, "", func(folder string) string { return fmt.Sprintf("%q\n", module+folder) })
}

func (k *kernel) wrapperName() string {
	if k.private {
		return strings.ToLower(k.name[:1]) + k.name[1:]
	}
	return k.name
}

// wrapper prints one function. The qualifier comes before the names of package lanes.
func (p *goPrinter) wrapper(k *kernel, qualifier string) {
	types := strings.NewReplacer("Vec", qualifier+"Vec", "Mat", qualifier+"Mat")
	doc := strings.Replace(strings.TrimSpace(k.doc), k.name, k.wrapperName(), 1)
	p.linef("\n// %s", strings.ReplaceAll(doc, "\n", "\n// "))
	p.linef("func %s(%s) {", k.wrapperName(), joined(k.params, ", ", func(p *param) string { return p.name + " " + types.Replace(wrapperTypes[p.role]) }))

	width := func(p *param) string {
		if p.role == laneColumn {
			return p.name + ".Width()"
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
	p.linef(`switch current := %[4]sCurrent(); {
	case dispatch.HasNEON && current == %[4]sNEON:
		arm64.%[1]sNEON(%[2]s)
	case !dispatch.HasX86 || current == %[4]sPortable:
		portable.%[1]s(%[2]s)
	case current == %[4]sAVX2 || laneCount < %[3]d:
		x86.%[1]sAVX2(%[2]s)
	default:
		x86.%[1]sAVX512(%[2]s)
	}
	}`, k.name, passed, zmm.lanes, qualifier)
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
			return fmt.Sprintf("{%q, %q, %s.%[1]s, description.%[1]s, %[4]d, []sizes{%s}},\n", k.name, names, filepath.Base(k.folder()), k.groupSize(), versions)
		})
	})
	imports := importLines(kernelFolder, kernelFolder+"/description", "lanes")
	return fmt.Sprintf("package lanes_test\n\nimport (\n%s)\n\nvar described = []pair{\n%s}\n", imports, rows)
}

// testExports lets that test reach the private kernels.
func testExports(files []*file) string {
	return "package lanes\n\nvar (\n" + joined(files, "", func(f *file) string {
		return joined(f.kernels, "", func(k *kernel) string {
			if !k.private {
				return ""
			}
			return k.name + " = " + k.wrapperName() + "\n"
		})
	}) + ")\n"
}
