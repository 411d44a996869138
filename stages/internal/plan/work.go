package plan

import (
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Work is the tasks that a stage runs for one key or, with the zero key, for all.
type Work struct {
	Key
	// MakeTasks is called only once the whole experiment is planned, and after
	// that of all the work that was scheduled before.
	MakeTasks func() []*pipeline.Task
	// Seconds, if set, estimates the CPU time of all the tasks, as late as MakeTasks.
	Seconds func() float64
	// Local marks tasks that are too small to be worth sending to a cluster.
	Local bool
	// Replicates and Steps are set if the tasks run chains, whose time the manifest then records.
	Replicates int
	Steps      float64
	// Evaluations is set if those of an outside model are what the tasks cost, and Spread if one task can use several jobs.
	Evaluations float64
	Spread      int
	// Writes counts the rows of all the tasks together.
	Writes []results.Rows

	// tasks is what MakeTasks returned last.
	tasks []*pipeline.Task
}

// taskSeconds is about what it costs to start a task and store its outputs.
const taskSeconds = 2e-4

// Schedule adds work to the stage.
func (s *Stage) Schedule(w *Work) *Work {
	for _, r := range w.Writes {
		s.AddTable(r.Output, r.Columns)
	}
	s.work = append(s.work, w)
	return w
}

// ScheduleLocal adds work of a single, local task.
func (s *Stage) ScheduleLocal(k Key, makeTask func() *pipeline.Task, writes ...results.Rows) *Work {
	return s.Schedule(&Work{Key: k, Local: true, Writes: writes, MakeTasks: func() []*pipeline.Task { return []*pipeline.Task{makeTask()} }})
}

func (w *Work) cost() float64 {
	if w.Seconds == nil {
		return taskSeconds
	}
	return taskSeconds + w.Seconds()
}

// Outputs returns each task's output of this name.
func (w *Work) Outputs(name string) []pipeline.Output {
	outputs := make([]pipeline.Output, len(w.tasks))
	for i, task := range w.tasks {
		outputs[i] = task.Output(name)
	}
	return outputs
}

// steps makes the tasks of w, and says where their rows go.
func (s *Stage) steps(w *Work) []run.Step {
	w.tasks = w.MakeTasks()
	steps := make([]run.Step, len(w.tasks))
	var keyValues []table.Value
	label, cost := s.Name, w.cost()/float64(len(w.tasks))
	if w.Case != nil {
		keyValues, label = s.columns.keyValues(w.Key), s.Name+" ("+w.String()+")"
	}
	var timed *results.Cell
	if w.Replicates > 0 {
		timed = &results.Cell{Stage: s.Name, Target: w.Case.Stage, Case: w.Case.Label(), Sampler: w.SamplerName}
	}
	for i, task := range w.tasks {
		task.Group, task.Label, task.Local, task.Cost = s.Name, label, w.Local, cost
		steps[i] = run.Step{Task: task, Key: keyValues, Cell: timed}
		for _, r := range w.Writes {
			piece := run.Piece{Table: s.tableName(r.Output), Output: r.Output}
			if i == 0 {
				piece.Rows = r.Count
			}
			steps[i].Pieces = append(steps[i].Pieces, piece)
		}
	}
	return steps
}
