package main

func init() {
	register("cores", "the table on two cores against one", func(b *bench) error {
		one := b.runner("one core", "table")
		// The garbage collector and the publishing of tables would otherwise use the second core.
		one.env = []string{"GOMAXPROCS=1"}
		two := one.with("two cores", "--jobs", "2")
		two.env = []string{"GOMAXPROCS=2"}
		used, err := b.measure(one, two)
		if err != nil {
			return err
		}
		atLeast("wall time on one / on two", used[0].wall/used[1].wall, 1.8)
		return nil
	})
}
