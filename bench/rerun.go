package main

func init() {
	register("rerun", "the table again, unchanged", func(b *bench) error {
		first := b.runner("first run", "table")
		again := first.with("second run")
		again.resume = true
		used, err := b.measure(first, again)
		if err != nil {
			return err
		}
		atMost("second run's wall time, s", used[1].wall, 0.2)
		return nil
	})
}
