//go:build integration

package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestLaTeXCompilesAndKeepsText(t *testing.T) {
	pdflatex, pdftotext := testenv.Program(t, "pdflatex"), testenv.Program(t, "pdftotext")
	dir := hostileRun(t)
	for name, want := range map[string][]string{"": {"aggregate"}, "summary": {"0.0246"}, "published": {"<script>alert(", "input{x}%#", "lower"}} {
		compile := exec.Command(pdflatex, "-halt-on-error", "-interaction=nonstopmode", "table.tex")
		compile.Dir = t.TempDir()
		must(t, os.WriteFile(filepath.Join(compile.Dir, "table.tex"), []byte(show(t, dir, name, LaTeX)), 0o600))
		if log, err := compile.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", name, err, log)
		}
		text, err := exec.Command(pdftotext, filepath.Join(compile.Dir, "table.pdf"), "-").Output()
		must(t, err)
		wantText(t, string(text), want...)
	}
}
