//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestKernelsOnNEON(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run(t, testenv.Root(), "env", "CGO_ENABLED=0", "GOARCH=arm64", "go", "test", "-c", "-o", folder, "./lanes")
	output := run(t, folder, testenv.Program(t, "qemu-aarch64"), "./lanes.test", "-test.v", "-test.skip", "NormalTails|Independent|/portable")
	if !strings.Contains(output, "PASS: TestEveryPathGivesTheDescriptionsBits/neon") {
		t.Errorf("the kernels were not compared on the NEON path:\n%s", output)
	}
}

// encoding matches a macro of neon.h: its call, and the instruction that it should be.
var encoding = regexp.MustCompile(`#define (\w+\([mnd, ]+\)) WORD .* // (.*)`)

// Go's disassembler is made from Arm's manual, and knows more than its assembler.
func TestNEONMacrosDisassembleAsTheirComments(t *testing.T) {
	t.Parallel()
	header, err := os.ReadFile(filepath.Join(testenv.Root(), "internal/kernel/arm64/neon.h"))
	must(t, err)
	macros := encoding.FindAllStringSubmatch(string(header), -1)
	if want := strings.Count(string(header), "WORD"); len(macros) != want || want == 0 {
		t.Fatalf("found %d macros for %d encodings", len(macros), want)
	}
	numbers := strings.NewReplacer("m,", "30,", "n,", "21,", "d)", "15)", "vm.", "v30.", "vn.", "v21.", "vd.", "v15.")
	folder := t.TempDir()
	for _, macro := range macros {
		source := string(header) + "TEXT ·f(SB), $0\n" + numbers.Replace(macro[1]) + "\n"
		must(t, os.WriteFile(filepath.Join(folder, "f.s"), []byte(source), 0o644))
		run(t, folder, "env", "GOARCH=arm64", "go", "tool", "asm", "-p", "p", "f.s")
		if got, want := run(t, folder, "go", "tool", "objdump", "-gnu", "f.o"), "// "+numbers.Replace(macro[2]); !strings.Contains(got, want) {
			t.Errorf("%s is not %q:\n%s", macro[1], want, got)
		}
	}
}
