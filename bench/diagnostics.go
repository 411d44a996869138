package main

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/testenv"
)

func init() {
	register("diagnostics", "R-hat, bulk and tail ESS of the same draws, beside ArviZ", func(b *bench) error {
		python, err := testenv.FindPython("arviz")
		if err != nil {
			return fmt.Errorf("%w: python3 has no ArviZ", errAbsent)
		}
		for _, size := range []struct{ series, draws, apart int }{{10, 100_000, 0}, {1000, 1000, 0}, {10, 100_000, 5}} {
			if err := b.diagnose(python, size.series, size.draws, size.apart); err != nil {
				return err
			}
		}
		return nil
	})
}

// diagnose times both sides on series of four autoregressive chains, once the draws are in memory.
// Chains whose means lie apart are the worst case, since every lag of their autocorrelation counts.
func (b *bench) diagnose(python string, series, length, apart int) error {
	const chains, correlation = 4, 0.9
	random := rand.New(rand.NewPCG(1, 1))
	draws := make([]float64, series*chains*length)
	for i := 1; i < len(draws); i++ {
		draws[i] = correlation*draws[i-1] + random.NormFloat64()
	}
	for i := range draws {
		draws[i] += float64(i / length % chains * apart)
	}
	data, err := binary.Append(nil, binary.LittleEndian, draws)
	if err != nil {
		return err
	}
	if err := b.write("draws", string(data)); err != nil {
		return err
	}
	script := filepath.Join(testenv.Root(), "bench", "diagnostics.py")
	peer := process{args: []string{python, script, "draws", strconv.Itoa(series), strconv.Itoa(chains), strconv.Itoa(length)}}
	var ours, theirs []float64
	for range b.repeats {
		used, err := b.once(peer)
		if err != nil {
			return err
		}
		seconds, err := strconv.ParseFloat(strings.TrimSpace(used.stdout), 64)
		if err != nil {
			return err
		}
		start, workspace := time.Now(), new(diagnostics.Workspace)
		for one := range slices.Chunk(draws, chains*length) {
			workspace.Sort(slices.Collect(slices.Chunk(one, length))).Diagnose()
		}
		ours, theirs = append(ours, time.Since(start).Seconds()), append(theirs, seconds)
	}
	we, they := stats.Sort(ours).Quantile(0.5), stats.Sort(theirs).Quantile(0.5)
	atMost(fmt.Sprintf("%d of %d x %d, %d apart: %.2f s / ArviZ's %.2f s", series, chains, length, apart, we, they), we/they, 0.25)
	return nil
}
