package main

import (
	"os"
	"path/filepath"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func init() {
	register("slow", "one fit of 1,200 evaluations of a simulator that sleeps 50 ms, on eight jobs against one", func(b *bench) error {
		one := b.runner("one job", filepath.Join(testenv.Root(), "integration", "testdata", "slow.yaml"))
		one.env = []string{"SLEEP=0.05", "LOG=" + os.DevNull}
		used, err := b.measure(one, one.with("eight jobs", "--jobs", "8"))
		if err != nil {
			return err
		}
		atLeast("wall time on one / on eight", used[0].wall/used[1].wall, 3.5)
		return nil
	})
}
