package main

import (
	"fmt"
	"io"
	"strings"
)

// A tally sums up runs as one row of the table.
type tally struct {
	runs, missed int
	verdicts     [len(verdictNames)]int
	// centre and spread are the worst errors of the runs that gave exit 0.
	centre, spread          float64
	evaluations, cpuSeconds float64
}

func (t *tally) add(r result, e expectation) {
	t.runs++
	t.verdicts[r.verdict()]++
	if !e.metBy(r) {
		t.missed++
	}
	if r.verdict() != loud {
		t.centre, t.spread = max(t.centre, r.centre.size), max(t.spread, r.spread.size)
	}
	t.evaluations += r.evaluations
	t.cpuSeconds += r.cpuSeconds
}

func printHeader(w io.Writer) {
	fmt.Fprintf(w, "%-32s", "posterior")
	for _, name := range verdictNames {
		fmt.Fprintf(w, " %6s", name)
	}
	fmt.Fprintf(w, " %10s %8s %11s %7s\n", "mean error", "sd error", "evaluations", "CPU s")
}

func (t *tally) print(w io.Writer, name string) {
	fmt.Fprintf(w, "%-32s", name)
	for _, count := range t.verdicts {
		fmt.Fprintf(w, " %6d", count)
	}
	runs := float64(t.runs)
	fmt.Fprintf(w, " %10.3f %8.3f %11.0f %7.2f", t.centre, t.spread, t.evaluations/runs, t.cpuSeconds/runs)
	if t.missed > 0 {
		fmt.Fprintf(w, "  %d missed", t.missed)
	}
	fmt.Fprintln(w)
}

func printRun(w io.Writer, seed int, r result) {
	fmt.Fprintf(w, "  seed %d: %s, exit %d", seed, verdictNames[r.verdict()], r.exit)
	for _, d := range []deviation{r.centre, r.spread} {
		if d.description != "" {
			fmt.Fprintf(w, "; %s (%.2f)", d.description, d.size)
		}
	}
	fmt.Fprintln(w)
	for line := range strings.Lines(r.messages) {
		// Lines of progress start with the experiment's name.
		if !strings.HasPrefix(line, "fit: ") {
			fmt.Fprint(w, "    ", line)
		}
	}
}
