package main

import "fmt"

func init() {
	register("single", "Road Runner with one replicate of 2 million steps", func(b *bench) error {
		for _, dimension := range []int{2, 5} {
			speedup, err := mixture{"roadrunner", dimension, 1, 2_000_000}.speedup(b)
			if err != nil {
				return err
			}
			atLeast(fmt.Sprint("peer's CPU time / ours, d = ", dimension), speedup, 0.5)
		}
		return nil
	})
}
