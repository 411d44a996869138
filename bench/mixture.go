package main

import (
	_ "embed"
	"fmt"
)

//go:embed mixture.yaml
var mixtureExperiment string

// A mixture is work that both the runner and table.cpp can do: Road Runner on one of the table's targets.
type mixture struct{ dimension, replicates, iterations int }

func (m mixture) ours(b *bench, settings ...string) (process, error) {
	p := b.runner(fmt.Sprintf("runner, d = %d", m.dimension), "mixture.yaml", append(settings,
		fmt.Sprintf("targets.cases=[{d: %d, m: 0.5, s: 4}]", m.dimension),
		fmt.Sprint("sample.replicates=", m.replicates), fmt.Sprint("sample.iterations=", m.iterations))...)
	return p, b.write("mixture.yaml", mixtureExperiment)
}

func (m mixture) peer(b *bench, sampler string) (process, error) {
	return b.peer("table", "samplers="+sampler, fmt.Sprintf("targets=%d:0.5:4", m.dimension),
		fmt.Sprint("replicates=", m.replicates), fmt.Sprint("iterations=", m.iterations))
}

// speedup measures both sides, and returns the peer's CPU time over ours.
func (m mixture) speedup(b *bench) (float64, error) {
	ours, err := m.ours(b)
	if err != nil {
		return 0, err
	}
	peer, err := m.peer(b, "roadrunner")
	if err != nil {
		return 0, err
	}
	used, err := b.measure(peer, ours)
	if err != nil {
		return 0, err
	}
	return used[0].cpu / used[1].cpu, nil
}
