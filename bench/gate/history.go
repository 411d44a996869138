package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/roadrunner/roadrunner/internal/gate"
)

const nights, trials, drift = 30, 20, 1.02

// histories deals the seeds of the table out to the nights, again and again, and spoils one sampler's errors.
func histories() error {
	folder, err := os.MkdirTemp("", "history")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	table := studies[0]
	table.seeds = nights
	runs, err := table.run(folder)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	var alarms, dated, drifts int
	for trial := range trials {
		random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		sampler, night := table.worsened[trial%len(table.worsened)], 1+random.IntN(nights-1)
		calm, calmErr := follow(runs, sampler, func(int) float64 { return 1 })
		loss, lossErr := follow(runs, sampler, func(n int) float64 { return math.Pow(worse, float64(min(n/night, 1))) })
		slow, slowErr := follow(runs, sampler, func(n int) float64 { return math.Pow(drift, float64(n)) })
		if err := errors.Join(calmErr, lossErr, slowErr); err != nil {
			return err
		}
		if len(calm.Onsets) > 0 {
			alarms++
		}
		if onset(loss, sampler) == night {
			dated++
		}
		if onset(slow, sampler) > 0 && slow.Worse() {
			drifts++
		}
	}
	fmt.Printf("of %d histories of %d nights: %d with a false alarm, %d with the night of a loss of %g, %d with a drift of %g a night\n", trials, nights, alarms, dated, worse, drifts, drift)
	if alarms > 1 || float64(min(dated, drifts)) < leastCaught*trials {
		return errors.New("a bound was missed")
	}
	return nil
}

func follow(runs []*gate.Run, sampler string, factor func(night int) float64) (*gate.History, error) {
	source := func(night int) (*gate.Run, error) { return worsen(*runs[night], sampler, factor(night)), nil }
	return gate.Follow(context.Background(), len(runs), source, gate.Options{}, func(int, *gate.Run) error { return nil })
}

// onset is the first night on which the sampler's error fails, or -1.
func onset(h *gate.History, sampler string) int {
	i := slices.IndexFunc(h.Onsets, func(o gate.Onset) bool { return o.Sampler == sampler && o.Metric == metric && o.Verdict.Fails() })
	if i < 0 {
		return -1
	}
	return h.Onsets[i].Night
}
