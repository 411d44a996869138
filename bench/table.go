package main

import (
	"fmt"

	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	register("table", "the whole table with its metrics and files, on each CPU path", func(b *bench) error {
		peer, err := b.peer("table")
		if err != nil {
			return err
		}
		processes := []process{peer}
		for _, path := range lanes.Paths() {
			ours := b.runner(fmt.Sprint("runner, ", path), "table")
			ours.env = []string{fmt.Sprint("RUNNER_CPU=", path)}
			processes = append(processes, ours)
		}
		used, err := b.measure(processes...)
		if err != nil {
			return err
		}
		targets := map[lanes.Path]float64{lanes.Portable: 0.5, lanes.NEON: 0.5, lanes.AVX2: 2, lanes.AVX512: 4}
		for i, path := range lanes.Paths() {
			atLeast(fmt.Sprint("peer's CPU time / ours, ", path), used[0].cpu/used[i+1].cpu, targets[path])
		}
		atMost("peak memory, MB", used[len(used)-1].memory, 200)
		return nil
	})
}
