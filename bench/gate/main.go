// Gate measures how often `runner compare` is wrong on the built-in table.
//
//	go run ./bench/gate
//
// Forty seeds stand in a ring, and each is compared with the next five. That
// gives 200 different pairs from a tenth of the runs. Sharing runs leaves the
// expected number of alarms as it is, and only widens its spread.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/internal/gate"
)

const (
	seeds, neighbours = 40, 5
	pairs             = seeds * neighbours
	metric, worse     = "squared_error", 1.15

	mostFalseAlarms, leastCaught = 5, pairs * 9 / 10
)

var samplers = []string{"roadrunner", "roadrunner2", "raptor", "rapt"}

func main() {
	if err := study(); err != nil {
		fmt.Fprintln(os.Stderr, "gate:", err)
		os.Exit(1)
	}
}

func study() error {
	runs, err := runTables()
	if err != nil {
		return err
	}
	falseAlarms, caught := 0, 0
	for i := range pairs {
		first := i / neighbours
		baseline, candidate := runs[first], runs[(first+1+i%neighbours)%seeds]
		if len(gate.Compare(baseline, candidate, 0).Failures()) > 0 {
			falseAlarms++
		}
		sampler := samplers[i%len(samplers)]
		if slices.ContainsFunc(gate.Compare(baseline, worsen(*candidate, sampler), 0).Failures(), func(f gate.Finding) bool {
			return f.Sampler == sampler && f.Metric == metric
		}) {
			caught++
		}
	}
	fmt.Printf("false alarms: %d of %d pairs of seeds (target: at most %d)\n", falseAlarms, pairs, mostFalseAlarms)
	fmt.Printf("a sampler with %g times the %s: caught in %d of %d (target: at least %d)\n", worse, metric, caught, pairs, leastCaught)
	if falseAlarms > mostFalseAlarms || caught < leastCaught {
		return errors.New("a target was missed")
	}
	return nil
}

func runTables() ([]*gate.Run, error) {
	folder, err := os.MkdirTemp("", "gate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	runs := make([]*gate.Run, seeds)
	for i := range runs {
		out := filepath.Join(folder, fmt.Sprint(i))
		var messages strings.Builder
		args := []string{"run", "table", "--out", out, "--set", fmt.Sprint("seed=", i+1)}
		if cli.Run(context.Background(), args, io.Discard, &messages) != cli.ExitDone {
			return nil, errors.New(messages.String())
		}
		if runs[i], err = gate.Load(out); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// worsen scales one sampler's errors and nothing else. A real fault would
// also show in its other metrics, and be easier to catch.
func worsen(run gate.Run, sampler string) *gate.Run {
	run.Series = slices.Clone(run.Series)
	for i, s := range run.Series {
		if s.Sampler == sampler && s.Metric == metric {
			run.Series[i].Values = make([]float64, len(s.Values))
			for r, x := range s.Values {
				run.Series[i].Values[r] = worse * x
			}
		}
	}
	return &run
}
