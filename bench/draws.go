package main

func init() {
	register("draws", "writing 10 million draws in 5 dimensions", func(b *bench) error {
		many, err := mixture{"roadrunner", 5, 1000, 10_100}.ours(b, "sample.keep={draws: true}")
		if err != nil {
			return err
		}
		long := many.with("one replicate", "--set", "sample.replicates=1", "--set", "sample.iterations=10000100")
		used, err := b.measure(many.with("1,000 replicates"), long)
		if err != nil {
			return err
		}
		atMost("peak memory, MB", max(used[0].memory, used[1].memory), 500)
		return nil
	})
}
