// Corpus fits posteriors whose answers are known, over many seeds, and prints how often the runner is right.
//
//	go run ./bench/corpus                        every set, as automatic fits
//	go run ./bench/corpus -v -seeds 20 faults    one set
//	go run ./bench/corpus -mode race 'radon*'    posteriors by name
//
// It exits with 1 if a run does not end as its posterior's file expects.
// docs/corpus.md describes the files and the columns.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// A study says how each posterior is run.
type study struct {
	mode             string
	firstSeed, seeds int
	// changes are passed on to the runner's --set.
	changes []string
	// keep is the folder for the experiments and their tables. If it is empty, they are thrown away.
	keep    string
	verbose bool
}

func main() {
	var s study
	flag.StringVar(&s.mode, "mode", "auto", "the kind of sample stage: auto, fixed or race")
	flag.IntVar(&s.seeds, "seeds", 4, "the number of seeds")
	flag.IntVar(&s.firstSeed, "first", 1, "the first seed")
	flag.StringVar(&s.keep, "keep", "", "keep each run's experiment and tables in this `folder`")
	flag.BoolVar(&s.verbose, "v", false, "print each run's worst variable and its messages")
	flag.Func("set", "change a setting, as in `sample.chains=8`; may be repeated", func(change string) error {
		s.changes = append(s.changes, change)
		return nil
	})
	skip := flag.String("skip", "", "leave out the posteriors with these `names`, which commas separate")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench/corpus [flags] [SET | NAME | SET/NAME]...\nEach may hold a *.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if _, known := modes[s.mode]; !known || s.seeds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	posteriors, err := load(filepath.Join(testenv.Root(), "bench", "corpus"), flag.Args())
	if err == nil {
		skipped := func(p *posterior) bool { return slices.Contains(strings.Split(*skip, ","), path.Base(p.name)) }
		err = s.report(os.Stdout, slices.DeleteFunc(posteriors, skipped))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

// report prints a row as each posterior finishes, and returns an error that names those which missed their expectation.
func (s study) report(w io.Writer, posteriors []*posterior) error {
	var total tally
	var missed []string
	printHeader(w)
	for _, p := range posteriors {
		if err := p.findData(); err != nil {
			if testenv.InCI() || !p.SharedData {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			fmt.Fprintf(w, "%s is skipped: %v\n", p.name, err)
			continue
		}
		var row tally
		for seed := s.firstSeed; seed < s.firstSeed+s.seeds; seed++ {
			r, err := s.run(p, seed)
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", p.name, seed, err)
			}
			row.add(r, p.Expect)
			total.add(r, p.Expect)
			if s.verbose {
				printRun(w, seed, r)
			}
		}
		row.print(w, p.name)
		if row.missed > 0 {
			missed = append(missed, p.name)
		}
	}
	total.print(w, "all")
	if len(missed) > 0 {
		return errors.New("not as expected: " + strings.Join(missed, ", "))
	}
	return nil
}
