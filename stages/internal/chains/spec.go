// Package chains runs the replicates of one cell, and stores what later stages
// need of them. It owns the loop around a sampler.
package chains

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
)

// A Target is all that a task needs to build the target of one case.
type Target struct {
	Model setting.Choice[forward.Model] `json:"model"`
	// Seed and Address select the case's random streams.
	Seed    uint64 `json:"seed"`
	Address string `json:"address"`
	// Source describes what a [Dependent] model rests on, in a form that the model knows. In a
	// plan, Prepared then gives the output that it reads. Stored runs fix the key.
	Source   json.RawMessage        `json:"nature,omitempty"`
	Prepared func() pipeline.Output `json:"-"`
}

// A Dependent is a model that rests on the results of an earlier stage.
type Dependent interface {
	// TargetFrom builds the target from its source and the input prepared for it, which is nil while planning.
	TargetFrom(source json.RawMessage, prepared io.Reader) (forward.Target, error)
}

// Build checks the model and builds the target, for the job of a task that
// [Target.BuiltBy] has marked. While planning, the job is nil.
func (t Target) Build(job *pipeline.Job) (forward.Target, error) {
	if model, ok := t.Model.Settings.(Dependent); ok && t.Source != nil {
		var prepared io.Reader
		if job != nil {
			prepared = job.Input(job.Inputs() - 1)
		}
		return model.TargetFrom(t.Source, prepared)
	}
	target, err := t.Model.Settings.Target()
	if err != nil || job == nil {
		return target, err
	}
	return forward.In(quietHost{job}, target), nil
}

// A quietHost tells nobody of the evaluations.
type quietHost struct{ *pipeline.Job }

func (quietHost) Evaluated(int, float64) {}

// BuiltBy marks a task that builds the target as reading the model's files and prepared input, and returns it.
func (t Target) BuiltBy(task *pipeline.Task) *pipeline.Task {
	if model, ok := t.Model.Settings.(forward.Reading); ok {
		task.Files = model.Files()
	}
	// What runs out of our sight may find its files by their names.
	traits := forward.TraitsOf(t.Model.Settings)
	task.Volatile, task.FilesByName = traits.Volatile, traits.Outside
	if model, ok := t.Model.Settings.(forward.Commanded); ok {
		task.CommandFiles = model.CommandFiles()
	}
	if t.Prepared != nil {
		task.AddInput(t.Prepared())
	}
	return task
}

// Replicates addresses the random streams of a range of replicates.
func (t Target) Replicates(r Range) lanes.Replicates {
	return lanes.Replicates{Seed: t.Seed, Case: t.Address, First: r.First, Count: r.Count}
}

// Settings say how each replicate of a cell runs.
type Settings struct {
	// Fit is set if the runner picks the method, and else Sampler. That has no kind,
	// and so no JSON, if a stage has put an algorithm of its own in its settings.
	Fit     *Fit                               `json:"fit,omitempty"`
	Sampler setting.Choice[samplers.Algorithm] `json:"sampler,omitzero"`
	// Starts has an entry for each chain. A nil one is drawn for each replicate.
	Starts [][]float64 `json:"starts"`
	// Budget is set if BurnIn and Checkpoints count the evaluations of a replicate, and not the iterations of a chain.
	Budget bool `json:"budget,omitempty"`
	BurnIn int  `json:"burn_in"`
	// Search is the most evaluations that a chain's search for modes may take, or 0 for the default.
	Search int `json:"search,omitempty"`
	// Checkpoints lists the iterations that are summarised. The chains end at the last.
	Checkpoints []int `json:"checkpoints"`
}

// Algorithm returns what moves the chains.
func (s Settings) Algorithm() samplers.Algorithm {
	if s.Fit != nil {
		return s.Fit.FirstAttempt().Algorithm()
	}
	return s.Sampler.Settings
}

// SearchLength is Search or its default: twice the burn-in or, under a budget, a share of it.
func (s Settings) SearchLength() int {
	if s.Budget {
		return cmp.Or(s.Search, s.budget().Search/len(s.Starts))
	}
	return cmp.Or(s.Search, 2*s.BurnIn)
}

// Length is the last checkpoint.
func (s Settings) Length() int { return s.Checkpoints[len(s.Checkpoints)-1] }

// Iterations is the number of steps of each chain. Under a budget, it is as many as there can be.
func (s Settings) Iterations() int { return s.Steps(s.Length()) }

// Kept is the number of those after the burn-in.
func (s Settings) Kept() int { return s.Steps(s.Length() - s.BurnIn) }

// Steps turns a length into the steps of each chain, if each takes one evaluation.
func (s Settings) Steps(length int) int {
	if s.Budget {
		return (length + len(s.Starts) - 1) / len(s.Starts)
	}
	return length
}

// Keep says which states go into tables.
type Keep struct {
	Draws      bool `json:"draws" help:"Write the states after the burn-in as a table."`
	Adaptation bool `json:"adaptation" help:"Write the history of what the sampler has learnt as a table."`
	Thin       int  `json:"thin" min:"1" help:"Write only every so many iterations."`
	Replicates int  `json:"replicates" min:"1" help:"Write only the first so many replicates; the default is all."`
}

// A Shard is all that a worker needs to run a range of replicates.
type Shard struct {
	Target Target `json:"target"`
	Settings
	Range
	Keep Keep `json:"keep"`
	// Pictured is the replicate whose draws are labelled with their true regions, and that a fit sketches.
	Pictured int `json:"pictured"`
	// Checks asks for that replicate's data as the fitted model would draw them, and Predictions for each one's new rows.
	Checks      bool `json:"checks,omitempty"`
	Predictions bool `json:"predictions,omitempty"`
	// Recorded lists the measures that need every state.
	Recorded []Measure `json:"recorded"`
}

// Part returns the shard that runs some of the replicates of s. It says no more
// than they need, so its task stays the same when other replicates are added or kept.
func (s Shard) Part(replicates Range) Shard {
	s.Range, s.Checks = replicates, s.Checks && replicates.First == s.Pictured
	if kept := replicates.Below(s.Keep.Replicates); kept > 0 && (s.Keep.Draws || s.Keep.Adaptation) {
		s.Keep.Replicates = replicates.First + kept
	} else {
		s.Keep = Keep{}
	}
	return s
}
