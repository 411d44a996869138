// Bench times the runner beside its peers, and prints each figure beside its target.
//
//	go run ./bench [-repeats N] [-short] [NAME...]
//
// A comparison is one file that calls register. Its processes take turns, so a
// machine whose speed drifts slows them all alike, and the median run counts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/lanes"
)

type comparison struct {
	about string
	run   func(*bench) error
}

var comparisons = map[string]comparison{}

// long names the comparisons that take minutes.
var long = []string{"dense", "emcee", "held_out", "history", "large", "posteriors", "replicates", "slow"}

func register(name, about string, run func(*bench) error) {
	comparisons[name] = comparison{about, run}
}

// errAbsent marks a comparison that lacks ../shared or a program. Only CI fails on it.
var errAbsent = errors.New("skipped")

func main() {
	standIn()
	repeats := flag.Uint("repeats", 3, "runs of each process")
	short := flag.Bool("short", false, "leave out the comparisons that take minutes")
	names := slices.Sorted(maps.Keys(comparisons))
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench [-repeats N] [-short] [NAME...]")
		for _, name := range names {
			fmt.Fprintf(os.Stderr, "  %-12s %s\n", name, comparisons[name].about)
		}
		flag.PrintDefaults()
	}
	flag.Parse()
	if *repeats == 0 || slices.ContainsFunc(flag.Args(), func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	if *short {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(long, name) })
	}
	if flag.NArg() > 0 {
		names = flag.Args()
	}
	if err := run(names, *repeats); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string, repeats uint) error {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b := &bench{folder: folder, repeats: repeats}
	if b.binary, err = testenv.Build("./cmd/runner", folder); err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, %s path; %s on %s/%s; medians of %d\n",
		cpuid.CPU.BrandName, runtime.NumCPU(), lanes.Current(), runtime.Version(), runtime.GOOS, runtime.GOARCH, repeats)
	for _, name := range names {
		fmt.Printf("\n%s: %s\n", name, comparisons[name].about)
		switch err := comparisons[name].run(b); {
		case errors.Is(err, errAbsent) && !testenv.InCI():
			fmt.Printf("  %v\n", err)
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
