package main

import (
	"fmt"
	"regexp"
	"strconv"
)

func init() {
	register("lorenz", "Lorenz-96: an evaluation of the closure's cost, and a time unit of the two-scale model", lorenz)
}

const lorenzNature = `name: lorenz
stages:
  nature: {kind: simulate, model: {kind: lorenz96}, replicates: 16, keep_fast: 0}
`

const lorenzSampling = `  targets: {from: nature, model: {kind: lorenz96_closure, observed: mean}}
  sample: {from: targets, starts: [[0.4, 0.3]], samplers: {am: {covariance: 0.001}}}
`

// The work of each process, which takes a second or two.
const lorenzEvaluations, lorenzUnits = 64_000, 8_000

var peerMicroseconds = regexp.MustCompile(`(?s)two-scale: (\S+) cpu us.*reduced: (\S+) cpu us`)

// lorenz takes the peer's times from its own clock, and ours from whole processes.
// An evaluation's leaves out the simulation, which is timed alone.
func lorenz(b *bench) error {
	peer, err := b.peer("lorenz", "20000", "4000")
	if err != nil {
		return err
	}
	for name, text := range map[string]string{"nature.yaml": lorenzNature, "closure.yaml": lorenzNature + lorenzSampling} {
		if err := b.write(name, text); err != nil {
			return err
		}
	}
	chains := func(replicates int) process {
		return b.runner(fmt.Sprintf("runner, %d x %d evaluations", replicates, lorenzEvaluations/replicates), "closure.yaml",
			fmt.Sprint("sample.replicates=", replicates), fmt.Sprint("sample.iterations=", lorenzEvaluations/replicates-1))
	}
	nature := b.runner("runner, the simulation before those", "nature.yaml")
	long := b.runner(fmt.Sprint("runner, ", lorenzUnits, " time units"), "nature.yaml", fmt.Sprint("nature.spin_up=", lorenzUnits/16-10))
	used, err := b.measure(peer, nature, chains(64), chains(1), long)
	if err != nil {
		return err
	}
	times := peerMicroseconds.FindStringSubmatch(used[0].stdout)
	if times == nil {
		return fmt.Errorf("the peer printed no times: %s", used[0].stdout)
	}
	speedup := func(label, peer string, seconds, count, target float64) {
		theirs, _ := strconv.ParseFloat(peer, 64)
		ours := 1e6 * seconds / count
		atLeast(fmt.Sprintf("%s: peer %.1f / our %.1f us", label, theirs, ours), theirs/ours, target)
	}
	speedup("64 replicates", times[2], used[2].cpu-used[1].cpu, lorenzEvaluations, 2)
	speedup("one chain", times[2], used[3].cpu-used[1].cpu, lorenzEvaluations, 1)
	speedup("two-scale", times[1], used[4].cpu, lorenzUnits, 1)
	return nil
}
