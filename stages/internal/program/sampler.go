// Package program holds the sampler that is a user's own process. It speaks JSON lines:
// it gets a replicate to run, asks for log densities, and ends with the draws that it keeps.
package program

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

func init() {
	samplers.Register("program", "A sampler of yours in any language, over JSON lines.", func() samplers.Algorithm { return &Sampler{Timeout: 60} })
}

// Sampler is the settings of a program that samples.
type Sampler struct {
	process.Program
	Settings process.Options `json:"settings,omitempty" help:"Whatever the program should be told with each replicate."`
	Sources  []setting.File  `json:"files,omitempty" help:"All the files that define the sampler. Results are reused until one changes."`
	Version  string          `json:"version,omitempty" help:"Any text that names the sampler's state. Results are reused until it changes."`
	Timeout  setting.Timeout `json:"timeout" min:"0.001" max:"1e7" help:"The seconds to wait for the program's next line."`
}

// DecodeConfig implements config.Decoder.
func (s *Sampler) DecodeConfig(node config.Node, values config.Values) error {
	if err := s.Place(node); err != nil {
		return err
	}
	type plain Sampler
	return node.Decode((*plain)(s), values)
}

// maxLine bounds a program's line in bytes. One line holds all the draws of a replicate.
const maxLine = 1 << 28

func (s *Sampler) command() (*process.Command, error) { return s.Resolve(s.Sources, maxLine) }

// Start only checks the settings, since the chains move in the program.
func (s *Sampler) Start(*samplers.Block) (samplers.Sampler, error) {
	_, err := s.command()
	return nil, err
}

// Cost implements [samplers.Costly], for an interpreter's step.
func (*Sampler) Cost(int) (evaluations, work float64) { return 1, 1000 }

// Points implements [samplers.Linear]: the runner holds no matrices for a program.
func (*Sampler) Points(samplers.Extent) float64 { return widest }

// A spec is all that it takes to run one replicate. It leaves out what is measured and
// kept, which comes from the draws, so that no change to those runs the program again.
type spec struct {
	Target    chains.Target `json:"target"`
	Sampler   *Sampler      `json:"sampler"`
	Replicate int           `json:"replicate"`
	Starts    [][]float64   `json:"starts"`
	// Length and BurnIn count evaluations if Budget is set, and else iterations.
	Budget bool `json:"budget"`
	Length int  `json:"length"`
	BurnIn int  `json:"burn_in"`
}

var kind = pipeline.Register("program", run)

// GivingTask implements [cells.Giver].
func (s *Sampler) GivingTask(shard chains.Shard) *pipeline.Task {
	task := shard.Target.BuiltBy(kind.Task(spec{shard.Target, s, shard.First, shard.Starts, shard.Budget, shard.Length(), shard.BurnIn}))
	task.Files, task.FilesByName = slices.Concat(task.Files, s.Sources), true
	task.Volatile = task.Volatile || len(s.Sources) == 0 && s.Version == ""
	// If the program has gone since it was checked, the task says so.
	if c, err := s.command(); err == nil {
		task.CommandFiles = slices.Concat(task.CommandFiles, c.Files())
	}
	return task
}
