package main

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/samplers"
)

func init() {
	register("emcee", "the default sampler's squared error against that of emcee's best move, at 20,000 evaluations", againstEmcee)
}

// againstEmcee runs each of the leaderboard's targets once, untuned and from dispersed starts. Each target has its own best move.
func againstEmcee(b *bench) error {
	if err := exec.Command("python3", "-c", "import emcee").Run(); err != nil {
		return fmt.Errorf("%w: python3 lacks emcee", errAbsent)
	}
	script := filepath.Join(testenv.Root(), "examples", "samplers", "with_emcee.py")
	settings := []string{
		"untuned={kind: sample, from: [ten, tilted, apart, banana, funnel, heavy_tails], replicates: 12, evaluations: 20000, samplers: [" + samplers.Default + "]}",
		fmt.Sprintf("untuned.samplers.emcee={kind: program, command: [python3, %q], settings: {walkers: 40}, grid: {move: [stretch, de, kde]}}", script),
	}
	for unused := range strings.FieldsSeq("off_centre tuned tuned_off_centre ten_metrics ten_targets summary tilted.grid apart.grid banana.grid funnel.grid heavy_tails.grid") {
		settings = append(settings, unused+"=null")
	}
	race := b.runner("the race", "leaderboard", settings...)
	race.env = []string{"OMP_NUM_THREADS=1"}
	if _, err := b.once(race); err != nil {
		return err
	}
	scores, err := squaredErrors(filepath.Join(b.folder, results.DefaultDir("leaderboard")), "hard_targets")
	if err != nil {
		return err
	}
	var logs []float64
	for _, target := range grouping.By(scores, func(s score) string { return s.target }) {
		ours, best := target.Items[0], target.Items[1]
		for _, move := range target.Items[1:] {
			if move.squaredError < best.squaredError {
				best = move
			}
		}
		logs = append(logs, math.Log(best.squaredError/ours.squaredError))
		fmt.Printf("  %-*s %8.1f   %.2g for %s over %.2g\n", labelWidth, target.Key, best.squaredError/ours.squaredError, best.squaredError, best.sampler, ours.squaredError)
	}
	atLeast("emcee's over ours, as a geometric mean", math.Exp(stats.Average(logs).Mean), 10)
	return nil
}

// A score is a sampler's mean squared error on a target.
type score struct {
	target, sampler string
	squaredError    float64
}

func squaredErrors(dir, aggregate string) (scores []score, err error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	rows, err := folder.Read(aggregate)
	if err != nil {
		return nil, err
	}
	for i, metric := range column.Metric.Of(rows) {
		if metric == "squared_error" {
			scores = append(scores, score{column.Target.Of(rows)[i] + " " + column.Case.Of(rows)[i], column.Sampler.Of(rows)[i], column.Mean.Of(rows)[i]})
		}
	}
	return scores, nil
}
