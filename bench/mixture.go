package main

import (
	_ "embed"
	"fmt"
)

//go:embed mixture.yaml
var mixtureExperiment string

// A mixture is work that both the runner and table.cpp can do: a sampler on one of the table's targets.
type mixture struct {
	sampler                           string
	dimension, replicates, iterations int
}

// settings turn mixture.yaml into m.
func (m mixture) settings() []string {
	return []string{
		fmt.Sprintf("targets.cases=[{d: %d, m: 0.5, s: 4}]", m.dimension), "sample.samplers=[" + m.sampler + "]",
		fmt.Sprint("sample.replicates=", m.replicates), fmt.Sprint("sample.iterations=", m.iterations),
	}
}

func (m mixture) ours(b *bench, settings ...string) (process, error) {
	return b.runner(fmt.Sprintf("runner, d = %d", m.dimension), "mixture.yaml", append(m.settings(), settings...)...), b.write("mixture.yaml", mixtureExperiment)
}

func (m mixture) peer(b *bench) (process, error) {
	return b.peer("table", "samplers="+m.sampler, fmt.Sprintf("targets=%d:0.5:4", m.dimension),
		fmt.Sprint("replicates=", m.replicates), fmt.Sprint("iterations=", m.iterations))
}

// speedup measures both sides, and returns the peer's CPU time over ours.
func (m mixture) speedup(b *bench) (float64, error) {
	ours, err := m.ours(b)
	if err != nil {
		return 0, err
	}
	peer, err := m.peer(b)
	if err != nil {
		return 0, err
	}
	used, err := b.measure(peer, ours)
	if err != nil {
		return 0, err
	}
	return used[0].cpu / used[1].cpu, nil
}
