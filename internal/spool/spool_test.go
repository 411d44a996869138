package spool

import (
	"os"
	"testing"

	"github.com/roadrunner/roadrunner/state"
)

func TestSeriesComeBackFromMemoryAndDisk(t *testing.T) {
	const series, steps = 3000, 1100
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s := New(series, steps, file)
	value := func(i, step int) float64 { return float64(i*steps + step) }
	row := make([]float64, series)
	for step := range steps {
		for i := range row {
			row[i] = value(i, step)
		}
		if s.Write(row[:7]) != nil || s.Write(row[7:]) != nil {
			t.Fatal("cannot write")
		}
		if step%349 == 0 {
			restored := New(series, 1, file)
			state.Restore(state.Append(nil, s), restored)
			s = restored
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
	if info, _ := file.Stat(); info.Size() == 0 {
		t.Error("nothing went to disk")
	}
}

func TestDiskErrorsAreReported(t *testing.T) {
	s := New(1, 1, (*os.File)(nil))
	if s.Write([]float64{1}) != nil || s.Write([]float64{2}) == nil {
		t.Error("want an error when the first page spills")
	}
}
