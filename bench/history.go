package main

import "fmt"

func init() {
	register("history", "following 365 runs of the table", func(b *bench) error {
		// The history keeps nothing of one run for another, so a few seeds can take turns.
		const nights, seeds = 365, 4
		history := process{label: "runner history", args: []string{b.binary, "history", "--html", "history.html", "--table", "history.parquet"}}
		for night := range nights {
			folder := fmt.Sprint("night", min(night, 1+night%(seeds-1)))
			history.args = append(history.args, folder)
		}
		for seed := range seeds {
			if _, err := b.once(process{args: []string{b.binary, "run", "table", "--set", fmt.Sprint("seed=", seed+1), "--out", fmt.Sprint("night", seed)}}); err != nil {
				return err
			}
		}
		used, err := b.measure(history)
		if err != nil {
			return err
		}
		atMost("wall time, s", used[0].wall, 10)
		atMost("peak memory, MB", used[0].memory, 500)
		return nil
	})
}
