package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func init() {
	register("races", "what a budget, a sweep and a sampler in another process cost the runner", func(b *bench) error {
		const race = `stages:
  targets: {model: {kind: banana, dimension: 2, b: 0.03}}
  sample: {from: targets, replicates: 5000, iterations: 19999, burn_in: 9999, tuning: {covariance: 4}, samplers: [am]}
  metrics: {from: sample, measure: [squared_error]}
  summary: {kind: aggregate, from: metrics}`
		if err := b.write("race.yaml", race); err != nil {
			return err
		}
		for _, part := range []func(*bench) error{budgetCost, sweepCost, sweepScaling, requestCost} {
			if err := part(b); err != nil {
				return err
			}
		}
		return nil
	})
}

func budgetCost(b *bench) error {
	used, err := b.measure(b.runner("19,999 iterations of am", "race.yaml"),
		b.runner("the same as 20,000 evaluations", "race.yaml", "sample.iterations=null", "sample.burn_in=null", "sample.evaluations=20000"))
	if err == nil {
		atMost("CPU time with a budget / without", used[1].cpu/used[0].cpu, 1.05)
	}
	return err
}

// sweepOf is a setting that gives am a grid of so many combinations.
func sweepOf(count int) string {
	values := make([]string, count)
	for i := range values {
		values[i] = strconv.Itoa(100 + i)
	}
	return "sample.samplers={am: {grid: {adapt_after: [" + strings.Join(values, ", ") + "]}}}"
}

// sweepCost holds a sweep against one sampler that makes as many steps.
func sweepCost(b *bench) error {
	used, err := b.measure(b.runner("10,000 replicates of one sampler", "race.yaml", "sample.replicates=10000"),
		b.runner("1,000 replicates of 10 combinations", "race.yaml", "sample.replicates=1000", sweepOf(10)))
	if err == nil {
		atMost("CPU time with a sweep / without", used[1].cpu/used[0].cpu, 1.05)
	}
	return err
}

func sweepScaling(b *bench) error {
	sweep := func(count int) process {
		return b.runner(fmt.Sprint(count, " short combinations"), "race.yaml", "sample.replicates=16", "sample.iterations=2000", "sample.burn_in=1000", "summary.baseline=am:adapt_after=100", sweepOf(count))
	}
	used, err := b.measure(sweep(100), sweep(1000))
	if err == nil {
		atMost("CPU time of 1,000 / of 100", used[1].cpu/used[0].cpu, 11)
		atMost("memory of 1,000 / of 100", used[1].memory/used[0].memory, 10)
	}
	return err
}

// requests is how many the stand-in for a sampler makes.
const requests = 20_000

// requestCost takes the stand-in's own time, which it leaves in a file, from that of the whole run.
func requestCost(b *bench) error {
	label := fmt.Sprint(requests, " requests for 20 points in 5 dimensions")
	used, err := b.measure(b.runner(label, "race.yaml", "targets.model.dimension=5", "sample.replicates=1",
		fmt.Sprintf("sample.samplers={stand_in: {kind: program, command: [%q, %s]}}", self, asSampler)))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(b.folder, asSampler))
	if err != nil {
		return err
	}
	theirs, err := time.ParseDuration(string(text))
	atMost("our CPU time for each, µs", 1e6*(used[0].cpu-theirs.Seconds())/requests, 50)
	return err
}

// standInSampler asks about points with all their digits, over and over.
func standInSampler() error {
	point := "[-1.2345678901234567, 0.12345678901234567, 2.3456789012345678, -0.34567890123456789, 1.4567890123456789]"
	request, in := `{"evaluate": [`+strings.Repeat(point+", ", 19)+point+"]}\n", bufio.NewScanner(os.Stdin)
	for in.Scan() {
		for range requests {
			if fmt.Print(request); !in.Scan() {
				return in.Err()
			}
		}
		fmt.Printf(`{"draws": [[%s]]}`+"\n", point)
	}
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		return err
	}
	return os.WriteFile(asSampler, []byte(time.Duration(used.Utime.Nano()+used.Stime.Nano()).String()), 0o666)
}
