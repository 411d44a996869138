package main

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// The script ends each target's line with its nanoseconds per step, which leave out starting and compiling.
var jaxStep = regexp.MustCompile(`(?m),([0-9.]+)$`)

func init() {
	register("jax", "Road Runner on the ten targets, beside tuned JAX", func(b *bench) error {
		script, err := testenv.Find("peers/table_jax.py")
		if err != nil {
			return fmt.Errorf("%w: %w", errAbsent, err)
		}
		python, err := testenv.FindPython("jax")
		if err != nil {
			return fmt.Errorf("%w: python3 has no JAX", errAbsent)
		}
		peer := process{label: "table_jax.py", args: []string{"taskset", "-c", "0", python, script}}
		used, err := b.measure(peer, b.runner("runner", "table", "sample.samplers={roadrunner: {}}", "summary.baseline=roadrunner"))
		if err != nil {
			return err
		}
		const stepsPerTarget = 1e6
		var seconds float64
		for _, match := range jaxStep.FindAllStringSubmatch(used[0].stdout, -1) {
			nanoseconds, err := strconv.ParseFloat(match[1], 64)
			if err != nil {
				return err
			}
			seconds += nanoseconds * stepsPerTarget / 1e9
		}
		atLeast("JAX's CPU time once compiled / all of ours", seconds/used[1].cpu, 2)
		return nil
	})
}
