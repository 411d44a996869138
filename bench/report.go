package main

func init() {
	register("report", "the page of a fit of 1,000 parameters", func(b *bench) error {
		const model = `targets={model: {kind: formula, parameters: {mu: {}, a: {size: 999}}, density: ["mu ~ normal(0, 1)", "a ~ normal(mu / 100, 1)"]}}`
		fit := []string{b.binary, "run", "formula", "--out", "fit", "--set", model, "--set", "sample={from: targets, iterations: 400, search: 5000}"}
		if _, err := b.once(process{args: fit}); err != nil {
			return err
		}
		used, err := b.measure(process{label: "runner report", args: []string{b.binary, "report", "fit"}})
		if err != nil {
			return err
		}
		atMost("wall time, s", used[0].wall, 2)
		return nil
	})
}
