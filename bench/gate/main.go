// Gate measures how often `runner compare`, or `runner history`, is wrong, and fails if that is too often.
//
//	go run ./bench/gate
//	go run ./bench/gate history
//
// The seeds of a study stand in a ring, and each is compared with the next five.
// That gives many different pairs from a tenth of the runs. Sharing runs leaves
// the expected number of alarms as it is, and only widens its spread.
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
	neighbours    = 5
	metric, worse = "squared_error", 1.15
	leastCaught   = 0.9
)

// A study runs one experiment at many seeds.
type study struct {
	experiment        string
	replicates, seeds int
	// mostAlarms bounds the false alarms among the pairs.
	mostAlarms int
	// worsened lists the samplers that take turns at being made worse, to see that the gate catches it.
	worsened []string
}

// The first bound is 1% of the pairs, and the next are the most that stay under 2%.
var studies = []study{
	{"table", 1000, 40, 2, []string{"roadrunner", "roadrunner2", "raptor", "rapt"}},
	{"table", 30, 100, 9, nil},
	{"table", 10, 100, 9, nil},
	{"bench/gate/funnel.yaml", 200, 100, 9, nil},
	{"bench/gate/funnel.yaml", 30, 100, 9, nil},
	{"bench/gate/trap.yaml", 200, 100, 9, nil},
	// Here a run has about one trapped replicate, and a baseline without any cannot
	// be told from one that never traps. The gate then fails, so no bound applies.
	{"bench/gate/trap.yaml", 30, 100, 100 * neighbours, nil},
}

func main() {
	var missed error
	if slices.Contains(os.Args[1:], "history") {
		missed = histories()
		studies = nil
	}
	for _, s := range studies {
		if err := s.report(); err != nil {
			missed = errors.Join(missed, fmt.Errorf("%s with %d replicates: %w", s.experiment, s.replicates, err))
		}
	}
	if missed != nil {
		fmt.Fprintln(os.Stderr, missed)
		os.Exit(1)
	}
}

func (s study) report() error {
	folder, err := os.MkdirTemp("", "gate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	runs, err := s.run(folder)
	if err != nil {
		return err
	}
	pairs := s.seeds * neighbours
	falseAlarms, caught, err := s.count(runs)
	if err != nil {
		return err
	}
	fmt.Printf("%s with %d replicates: %d false alarms in %d pairs of seeds (at most %d)\n", s.experiment, s.replicates, falseAlarms, pairs, s.mostAlarms)
	if s.worsened != nil {
		least := int(leastCaught * float64(pairs))
		fmt.Printf("  a sampler with %g times the %s: caught in %d of %d (at least %d)\n", worse, metric, caught, pairs, least)
		if caught < least {
			return errors.New("too few losses were caught")
		}
	}
	if falseAlarms > s.mostAlarms {
		return errors.New("too many false alarms")
	}
	return nil
}

func (s study) run(folder string) (runs []*gate.Run, err error) {
	runs = make([]*gate.Run, s.seeds)
	for i := range runs {
		out := filepath.Join(folder, fmt.Sprint(i))
		var messages strings.Builder
		args := []string{"run", s.experiment, "--out", out, "--set", fmt.Sprint("seed=", i+1), "--set", fmt.Sprint("sample.replicates=", s.replicates)}
		if cli.Run(context.Background(), args, io.Discard, &messages) != cli.ExitDone {
			return nil, errors.New(messages.String())
		}
		if runs[i], err = gate.Load(out); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// count takes any verdict that fails the gate, inconclusive too, as an alarm.
func (s study) count(runs []*gate.Run) (falseAlarms, caught int, err error) {
	for i := range s.seeds * neighbours {
		first := i / neighbours
		baseline, candidate := runs[first], runs[(first+1+i%neighbours)%s.seeds]
		report, err := gate.Compare(baseline, candidate, gate.Options{})
		if err != nil {
			return 0, 0, err
		}
		if len(report.Failures()) > 0 {
			falseAlarms++
		}
		if s.worsened == nil {
			continue
		}
		sampler := s.worsened[i%len(s.worsened)]
		if report, err = gate.Compare(baseline, worsen(*candidate, sampler, worse), gate.Options{}); err != nil {
			return 0, 0, err
		}
		if slices.ContainsFunc(report.Failures(), func(f gate.Finding) bool { return f.Sampler == sampler && f.Metric == metric }) {
			caught++
		}
	}
	return falseAlarms, caught, nil
}

// worsen scales one sampler's errors and nothing else. A real fault would
// also show in its other metrics, and be easier to catch.
func worsen(run gate.Run, sampler string, factor float64) *gate.Run {
	run.Series = slices.Clone(run.Series)
	for i, s := range run.Series {
		if s.Sampler == sampler && s.Metric == metric {
			run.Series[i].Values = make([]float64, len(s.Values))
			for r, x := range s.Values {
				run.Series[i].Values[r] = factor * x
			}
		}
	}
	return &run
}
