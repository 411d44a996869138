package spool

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSeriesComeBackFromMemoryAndDisk(t *testing.T) {
	const series, steps = 3000, 1100
	dir := t.TempDir()
	s := New(dir, series, steps)
	defer s.Close()
	value := func(i, step int) float64 { return float64(i*steps + step) }
	row := make([]float64, series)
	for step := range steps {
		for i := range row {
			row[i] = value(i, step)
		}
		if s.Write(row[:7]) != nil || s.Write(row[7:]) != nil {
			t.Fatal("cannot write")
		}
		// Read after every step, so that each way to sit on a page's edge is tried.
		first, i := step/3, step*13%series
		got := make([]float64, s.Steps()-first)
		if err := s.Read(got, i, first); err != nil {
			t.Fatal(err)
		}
		for j, x := range got {
			if x != value(i, first+j) {
				t.Fatalf("after %d steps, series %d has %v at step %d", step+1, i, x, first+j)
			}
		}
	}
	if left, _ := os.ReadDir(dir); s.file == nil || len(left) > 0 {
		t.Errorf("file %v, names left %v; want a file without a name", s.file, left)
	}
}

func TestDiskErrorsAreReported(t *testing.T) {
	s := New(filepath.Join(t.TempDir(), "missing"), 1, 1)
	if s.Write([]float64{1}) != nil || s.Write([]float64{2}) == nil {
		t.Error("want an error when the first page spills")
	}
}
