package lanes

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/roadrunner/roadrunner/internal/kernel/dispatch"
)

// A Path is one of the instruction sets that the kernels are generated for.
type Path uint8

// The paths, slowest first.
const (
	Portable Path = iota
	NEON
	AVX2
	AVX512
)

var pathNames = []string{"portable", "neon", "avx2", "avx512"}

func (p Path) String() string { return pathNames[p] }

// current is the path that the kernels take.
var current = slices.Max(Paths())

// Current returns the path that the kernels take: the fastest, unless [Use] chose another.
func Current() Path { return current }

// Paths lists the paths that this processor can run, slowest first.
func Paths() []Path {
	switch x86 := cpu.X86; {
	case dispatch.HasNEON:
		return []Path{Portable, NEON}
	case !dispatch.HasX86 || !x86.HasAVX2 || !x86.HasFMA:
		return []Path{Portable}
	case !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512VL:
		return []Path{Portable, AVX2}
	default:
		return []Path{Portable, AVX2, AVX512}
	}
}

// Whole returns the least width from n up at which the current path runs no lane on its
// own. One lane stays as it is, for it has code of its own.
func Whole(n int) int {
	if n == 1 || current == Portable {
		return n
	}
	return (n + GroupSize - 1) / GroupSize * GroupSize
}

// Use makes the kernels take the named path. No kernel may be running.
func Use(name string) error {
	var names []string
	for _, p := range Paths() {
		if strings.EqualFold(name, p.String()) {
			current = p
			return nil
		}
		names = append(names, p.String())
	}
	return fmt.Errorf("this processor has no path %q; choose one of %s", name, strings.Join(names, ", "))
}
