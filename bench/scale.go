package main

import (
	"fmt"
	"strings"
)

func init() {
	register("cases", "a grid of 10,000 cases, beside one of 1,000", func(b *bench) error {
		base, err := mixture{"roadrunner", 2, 16, 1000}.ours(b)
		if err != nil {
			return err
		}
		cases := func(label string, means int) process {
			return base.with(label, "--set", "targets.cases=null", "--set", grid(means))
		}
		return tenfold(b, cases("1,000 cases", 10), cases("10,000 cases", 100))
	})
	register("replicates", "the table at 100,000 replicates, beside 10,000, once", func(b *bench) error {
		table := b.runner("", "table").with("", "--jobs", "2")
		once := *b
		once.repeats = 1 // It takes minutes, which evens out the noise.
		return tenfold(&once,
			table.with("10,000 replicates", "--set", "sample.replicates=1e4"),
			table.with("100,000 replicates", "--set", "sample.replicates=1e5"))
	})
}

// grid is the setting that gives mixture.yaml a hundred cases for each mean.
func grid(means int) string {
	return fmt.Sprintf("targets.grid={d: [2], m: %s, s: %s}", hundredths(means), hundredths(100))
}

// hundredths is the list [1.01, 1.02, ...] of n numbers.
func hundredths(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(float64(101+i) / 100)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// tenfold holds ten times the work to linear time, give or take a fifth for noise.
func tenfold(b *bench, small, large process) error {
	used, err := b.measure(small, large)
	if err != nil {
		return err
	}
	atMost("CPU time, large / small", used[1].cpu/used[0].cpu, 12)
	atMost("peak memory, MB", used[1].memory, 1000)
	return nil
}
