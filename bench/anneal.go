package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/testenv"
)

//go:embed anneal.yaml
var annealExperiment string

func init() {
	register("anneal", "global optima of a mixture per CPU second, beside gonum's Nelder-Mead and CMA-ES", annealBesideGonum)
	register("stream", "annealing on ten times the observations", annealTenfold)
}

// writeClusters saves the experiment, and a sample from six normals of unequal weights and widths.
func (b *bench) writeClusters(rows int) error {
	means, sds := []float64{-8, -5, 0, 2, 7, 12}, []float64{1, 0.7, 0.5, 0.5, 1.5, 0.4}
	random := rand.New(rand.NewPCG(1, 1))
	component := distuv.NewCategorical([]float64{0.3, 0.25, 0.2, 0.1, 0.1, 0.05}, random)
	text := []byte("y\n")
	for range rows {
		k := int(component.Rand())
		text = fmt.Appendf(text, "%.4f\n", means[k]+sds[k]*random.NormFloat64())
	}
	if err := b.write("clusters.csv", string(text)); err != nil {
		return err
	}
	return b.write("anneal.yaml", annealExperiment)
}

func annealBesideGonum(b *bench) error {
	// A run within this much of the highest log likelihood of all has found its well.
	const within = 1
	peer, err := testenv.Build("./bench/optimisers", b.folder)
	if err != nil {
		return err
	}
	if err := b.writeClusters(600); err != nil {
		return err
	}
	processes := []process{
		{label: "Nelder-Mead", args: []string{peer, "anneal.yaml", "nelder-mead", "100"}, env: []string{"GOMAXPROCS=1"}},
		{label: "CMA-ES", args: []string{peer, "anneal.yaml", "cma-es", "15"}, env: []string{"GOMAXPROCS=1"}},
		b.runner("runner", "anneal.yaml"),
	}
	used, err := b.measure(processes...)
	if err != nil {
		return err
	}
	reached := make([][]float64, len(processes))
	for i, u := range used[:2] {
		for field := range strings.FieldsSeq(u.stdout) {
			x, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return err
			}
			reached[i] = append(reached[i], x)
		}
	}
	if reached[2], err = b.annealedHeights(); err != nil {
		return err
	}
	top := slices.Max(slices.Concat(reached...))
	var rates, credited [3]float64
	for i, p := range processes {
		hits := len(slices.DeleteFunc(slices.Clone(reached[i]), func(x float64) bool { return x < top-within }))
		rates[i] = float64(hits) / used[i].cpu
		// A peer's hits are so few that chance matters, so each is credited with one more.
		credited[i] = float64(hits+1) / used[i].cpu
		fmt.Printf("  %-*s %8.3f a second, from %d of %d runs\n", labelWidth, p.label+": global optima", rates[i], hits, len(reached[i]))
	}
	atLeast("runner / Nelder-Mead with one more hit", rates[2]/credited[0], 2)
	atLeast("runner / CMA-ES with one more hit", rates[2]/credited[1], 2)
	return nil
}

// annealedHeights reads the log density that each replicate of the last run reached.
func (b *bench) annealedHeights() ([]float64, error) {
	folder, err := results.Open(filepath.Join(b.folder, "outputs", "anneal"))
	if err != nil {
		return nil, err
	}
	ends, err := folder.Read("anneal_ends")
	if err != nil {
		return nil, err
	}
	return column.LogDensity.Of(ends), nil
}

func annealTenfold(b *bench) error {
	const rows = 2000
	if err := b.writeClusters(10 * rows); err != nil {
		return err
	}
	on := func(n int) process {
		return b.runner(fmt.Sprintf("runner, %d observations", n), "anneal.yaml", fmt.Sprint("targets.model.rows=", n), "anneal.replicates=2")
	}
	used, err := b.measure(on(rows), on(10*rows))
	if err != nil {
		return err
	}
	atMost("ratio of the times", used[1].cpu/used[0].cpu, 12)
	return nil
}
