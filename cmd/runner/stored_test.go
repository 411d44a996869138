package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Users keep baselines for years. When this fails, mend the reader: the stored
// run must not be made anew.
func TestStoredRunStillOpens(t *testing.T) {
	const stored = "testdata/stored/format1"
	summary, err := exec.Command("runner", "show", stored, "summary", "--format", "csv").Output()
	must(t, err)
	wantText(t, string(summary), `targets,"d=2,m=1",2,1,am,200,squared_error,x1,12,0,0.05152798223752247,`)

	dir := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(dir, os.DirFS(stored)))
	start(t, "compare", stored, dir).exits(0)
	start(t, "report", dir).exits(0)
	start(t, "replay", dir, "--case", "d=2", "--sampler", "am", "--replicate", "3").exits(0)

	small := experiment{"testdata/small.yaml"}
	want, _ := small.unbroken(t)
	small.start(t, dir).exits(0)
	wantTables(t, dir, want)
}

func TestStoredRunServesAsABaseline(t *testing.T) {
	const stored = "testdata/stored/format1"
	same := experiment{"testdata/small.yaml", "--set", "targets.cases=[{d: 2, m: 1}]", "--set", "sample.samplers=[am]"}
	dir := t.TempDir()
	same.start(t, dir).exits(0)
	report, err := exec.Command("runner", "compare", stored, dir).Output()
	must(t, err)
	if !regexp.MustCompile(`^The runs (are identical|have the same values)`).Match(report) {
		t.Errorf("today's values are not the stored ones:\n%s", report)
	}
	wantText(t, string(report), "3f1ad09e33c86852")               // the stored build
	wantText(t, string(report), "wall ns per step, with metrics") // the only time that it has

	same.with("--set", "sample.tuning.covariance=1e12").start(t, dir).exits(0)
	start(t, "compare", stored, dir).exits(3)
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "_manifest.json"), []byte(`{"format": 2, "tables": {}}`), 0o666))
	for _, arguments := range [][]string{{"show", dir}, {"gc", dir}, {"compare", dir, dir}, {"run", "table", "--out", dir}} {
		wantText(t, start(t, arguments...).exits(2), "has format 2, and this runner reads formats up to 1")
	}
}
