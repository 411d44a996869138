package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// chains is a shape of the sample stage.
type chains struct {
	sampler, model        string
	dimension, replicates int
	draws                 bool
	path                  lanes.Path
}

var (
	dimensions      = []int{2, 5, 17, 50}
	replicateCounts = []int{1, 8, 1000, 100_000}
)

// A model says how the survey runs a kind of model, where a dimension is not all that it needs.
type model struct {
	settings []string
	// An evaluation takes at least least, and about seconds, which only sizes the run.
	least   work
	seconds float64
	// fixed, if not 0, is the only dimension that the model has.
	fixed int
}

const (
	peersModel  = "normal_mixture"
	formulaRows = 200
)

var models = map[string]model{
	peersModel: {},
	"formula": {
		settings: []string{`targets.model={kind: formula, data: rows.csv, parameters: {b: {size: d}}, density: ["b ~ normal(0, 1)", "y ~ bernoulli_logit(b[1] + b[2] * x)"]}`},
		least:    work{operations: 25 * formulaRows}, seconds: 1e-6,
	},
	"program": {
		settings: []string{`targets.model={kind: program, command: ["$BENCH", ` + asProgram + `], parameters: {x: {size: d}}}`},
		seconds:  3e-6,
	},
	"umbridge": {
		settings: []string{`targets.model={kind: umbridge, url: "$URL", parameters: {x: {size: d}}}`},
		seconds:  100e-6, fixed: serverDimension,
	},
	"lorenz96_closure": {
		settings: []string{
			"nature={kind: simulate, model: {kind: lorenz96}, replicates: 16, keep_fast: 0}", "targets.from=nature",
			"targets.model={kind: lorenz96_closure, observed: mean}", "sample.tuning={covariance: 0.001}", "sample.starts=[[0.4, 0.3]]",
		},
		least: work{400 * 36, 400 * 36 * rungeKutta}, seconds: 30e-6, fixed: 2,
	},
}

// rungeKutta counts the operations of one step for one site of a Lorenz-96 ring.
const rungeKutta = 4 * 5

func kindsOf[T any]() (names []string) {
	for _, kind := range new(setting.Choice[T]).Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// ownSamplers leaves out programs, of which the comparison "races" times our side.
func ownSamplers() []string {
	return slices.DeleteFunc(kindsOf[samplers.Algorithm](), func(kind string) bool { return kind == "program" })
}

// allChains takes the samplers and models from their registries, and varies one or two things at a time.
func allChains() (all []chains) {
	vary := func(change func(*chains)) {
		c := chains{"roadrunner", peersModel, 5, 1000, false, lanes.Current()}
		change(&c)
		if c.dimension = cmp.Or(models[c.model].fixed, c.dimension); !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	for _, d := range dimensions {
		for _, n := range replicateCounts {
			vary(func(c *chains) { c.dimension, c.replicates = d, n })
		}
		for _, sampler := range ownSamplers() {
			vary(func(c *chains) { c.dimension, c.sampler = d, sampler })
		}
		for _, path := range lanes.Paths() {
			vary(func(c *chains) { c.dimension, c.path = d, path })
		}
		vary(func(c *chains) { c.dimension, c.draws = d, true })
		vary(func(c *chains) { c.dimension, c.model = d, function })
	}
	for _, n := range replicateCounts {
		vary(func(c *chains) { c.replicates, c.draws = n, true })
		vary(func(c *chains) { c.replicates, c.model = n, function })
	}
	for _, sampler := range ownSamplers() {
		vary(func(c *chains) { c.sampler, c.replicates = sampler, 1 })
		vary(func(c *chains) { c.sampler, c.model = sampler, function })
	}
	for _, kind := range kindsOf[forward.Model]() {
		for _, n := range []int{1, 64} {
			vary(func(c *chains) { c.model, c.sampler, c.replicates = kind, "am", n })
		}
	}
	// Nothing was tuned on these: they fill no vector evenly.
	for _, size := range [][2]int{{3, 3}, {3, 13}, {10, 7}, {10, 77}, {23, 5}, {31, 131}} {
		vary(func(c *chains) { c.dimension, c.replicates = size[0], size[1] })
	}
	return all
}

func (c chains) String() string {
	label := fmt.Sprintf("%s, %s, d=%d × %d", c.sampler, c.model, c.dimension, c.replicates)
	if c.draws {
		label += ", draws"
	}
	if c.path != lanes.Current() {
		label += ", " + c.path.String()
	}
	return label
}

// cost returns a step's evaluations of the target, and its other work as a multiple of am's.
func (c chains) cost() (evaluations, work float64) {
	var sampler setting.Choice[samplers.Algorithm]
	sampler.Choose(c.sampler)
	return samplers.Cost(sampler.Settings, c.dimension)
}

func (c chains) shape() shape {
	m, listed := models[c.model]
	if !listed {
		m.settings = []string{"targets.model={kind: " + c.model + ", dimension: d}"}
	}
	// Each shape gets a few tenths of a second, and at least the steps to adapt in.
	d := float64(c.dimension)
	evaluations, work := c.cost()
	step := 1e-9 * (50 + 5*d + d*d/2) * work * max(1, 4/float64(c.replicates))
	run := mixture{c.sampler, c.dimension, c.replicates, max(int(0.3/(step+evaluations*m.seconds))/c.replicates, 120)}
	s := shape{
		label: c.String(), settings: slices.Concat(run.settings(), m.settings, []string{fmt.Sprint("sample.keep.draws=", c.draws)}),
		units: float64(run.replicates * run.iterations), unit: "step", library: c.model == function, env: []string{fmt.Sprint("RUNNER_CPU=", c.path)},
	}
	if c.model != peersModel {
		s.settings = append(s.settings, "metrics={from: sample, measure: [acceptance]}")
	}
	// Any proposal takes d normals and a triangular product, and its density as much again.
	s.least.normals, s.least.operations = evaluations*(d+m.least.normals), evaluations*(d*(d+1)+m.least.operations)
	if c.model == peersModel && !c.draws && slices.Contains([]int{2, 3, 5, 10, 50}, c.dimension) && slices.Contains(strings.Fields("rwm am rapt roadrunner raptor"), c.sampler) {
		// The peer's time for a step does not depend on the number of replicates.
		run.replicates = min(run.replicates, 1000)
		s.peer = &run
	}
	return s
}
