package main

import "fmt"

func init() {
	register("dimensions", "Road Runner with 64 replicates in 10 and 50 dimensions", func(b *bench) error {
		for _, m := range []mixture{{"roadrunner", 10, 64, 50_000}, {"roadrunner", 50, 64, 5_000}} {
			speedup, err := m.speedup(b)
			if err != nil {
				return err
			}
			atLeast(fmt.Sprint("peer's CPU time / ours, d = ", m.dimension), speedup, 2)
		}
		return nil
	})
}
