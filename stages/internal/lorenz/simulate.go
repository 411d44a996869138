// Package lorenz is the simulate stage, which runs Lorenz-96, and the model
// lorenz96_closure, which is calibrated against such a reference simulation.
package lorenz

import (
	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Simulate, "Trajectories of a Lorenz-96 model, their statistics and the least-squares closure.", func() plan.Kind {
		return &simulateSettings{Simulation: lorenz.DefaultSimulation, Replicates: 1}
	})
}

type simulateSettings struct {
	Cases config.Node `json:"cases" help:"A list of cases, each a map from names to values that later settings may use."`
	Grid  config.Node `json:"grid" help:"A map from names to lists of values; every combination is a case."`
	lorenz.Simulation
	Replicates int  `json:"replicates" min:"1" max:"1000000" help:"The number of windows, each from a start of its own."`
	KeepFast   *int `json:"keep_fast" min:"0" help:"Write the fast variables and the coupling term of the first so many replicates; the default is 1, or 0 if that is too large."`
}

// A reference describes a simulation to the targets that are calibrated against it.
type reference struct {
	lorenz.Simulation
	Replicates int `json:"replicates"`
	// Address selects the case's random streams.
	Address string `json:"address"`
}

// A simulation is one case of a simulate stage.
type simulation struct {
	*plan.Case
	reference
	keepFast int
	// work has a task for each shard, whose main output holds the windows.
	work *plan.Work
}

// A storedSimulation is a simulation as the manifest holds it.
type storedSimulation struct {
	Case string `json:"case"`
	reference
	KeepFast int `json:"keep_fast"`
}

func (settings simulateSettings) Plan(s *plan.Stage) error {
	cases, err := s.Cases(plan.Case{})
	if err != nil {
		return err
	}
	var simulations []*simulation
	held, shards := cells.Holding(0), 0
	for _, c := range cases {
		sim := &simulation{Case: c}
		err := settings.resolve(s.Node, sim)
		if err == nil {
			err = setting.At("model", held.Add(sim.columnBytes(), "variables"))
		}
		if err != nil {
			return s.InCase(c, err)
		}
		simulations, shards = append(simulations, sim), shards+1+(sim.Replicates-1)/sim.shardSize()
	}
	if err := cells.LimitShards(shards); err != nil {
		return err
	}
	var stored []storedSimulation
	for _, sim := range simulations {
		sim.schedule(s)
		s.Give(sim)
		stored = append(stored, storedSimulation{sim.Label(), sim.reference, sim.keepFast})
	}
	s.Resolved = stored
	return nil
}

// maxFastColumns keeps a row group small, and the table well within the 65,535 columns that the Parquet writer takes.
const maxFastColumns = 10_000

func (settings simulateSettings) resolve(node config.Node, sim *simulation) error {
	if err := node.Decode(&settings, sim.Values); err != nil {
		return err
	}
	if err := settings.Check(); err != nil {
		return err
	}
	sim.reference = reference{Simulation: settings.Simulation, Replicates: settings.Replicates, Address: sim.Case.Address()}
	_, fast := sim.Sites()
	switch values, asked := fast*sim.Samples(), settings.KeepFast != nil && *settings.KeepFast > 0; {
	case asked && fast > maxFastColumns:
		return setting.Errorf("keep_fast", "would write a column for each of %d fast variables, and the limit is %d; make it 0, or give a smaller k or j", fast, maxFastColumns)
	case asked && values > lorenz.MaxValues:
		return setting.Errorf("keep_fast", "would keep %d values of a replicate's fast variables, and the limit is %d; make it 0, or shorten the duration", values, lorenz.MaxValues)
	case values == 0 || values > lorenz.MaxValues || fast > maxFastColumns:
	case settings.KeepFast == nil:
		sim.keepFast = 1
	default:
		sim.keepFast = min(*settings.KeepFast, sim.Replicates)
	}
	return nil
}

// columnBytes estimates the memory that a plan takes to describe the tables' columns.
func (sim *simulation) columnBytes() float64 {
	const each = 100
	slow, fast := sim.Sites()
	return float64(each * (slow + min(sim.keepFast, 1)*(slow+fast)))
}

// shardValues bounds the memory of a shard's windows, unless a single one is larger.
const shardValues = 2_000_000

// shardSize depends on neither the number of replicates nor the number of jobs.
func (sim *simulation) shardSize() int {
	slow, fast := sim.Sites()
	size, values := 512, (slow+fast)*sim.Samples()
	for size > 1 && min(size, 8)*values > shardValues || size > 8 && float64(size)*sim.Seconds() > cells.ShardSeconds {
		size /= 2
	}
	return size
}

// windows returns the work that simulates all the replicates.
func (sim *simulation) windows(seed uint64) *plan.Work {
	return &plan.Work{
		Key: sim.CellKey(), Seconds: func() float64 { return float64(sim.Replicates) * sim.Seconds() },
		MakeTasks: func() (tasks []*pipeline.Task) {
			for shard := range (chains.Range{Count: sim.Replicates}).Split(sim.shardSize()) {
				replicates := chains.Target{Seed: seed, Address: sim.reference.Address}.Replicates(shard)
				tasks = append(tasks, simulateKind.Task(simulateSpec{sim.Simulation, replicates, shard.Below(sim.keepFast)}))
			}
			return tasks
		},
	}
}

// schedule adds the simulation to its stage, with its tables and, if it has a fast ring, the fit of the closure.
func (sim *simulation) schedule(s *plan.Stage) {
	slow, fast := sim.Sites()
	times := 1 + sim.Samples()
	sim.work = sim.windows(s.Seed)
	sim.work.Writes = []results.Rows{
		{Output: results.Main, Columns: slowColumns(slow), Count: sim.Replicates * times},
		{Output: statisticsOutput, Columns: statisticsColumns, Count: sim.Replicates * len(lorenz.StatisticNames)},
	}
	if sim.keepFast > 0 {
		sim.work.Writes = append(sim.work.Writes, results.Rows{Output: results.Fast, Columns: fastColumns(slow, fast), Count: sim.keepFast * times})
	}
	s.Schedule(sim.work)
	if fast > 0 {
		s.ScheduleLocal(sim.CellKey(), func() *pipeline.Task { return fitKind.Task(struct{}{}, sim.work.Outputs(fitsOutput)...) },
			results.Rows{Output: results.Closure, Columns: closureColumns, Count: closureRows})
	}
}
