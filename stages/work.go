package stages

import (
	"github.com/roadrunner/roadrunner/internal/publish"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// work is the tasks that a stage runs for one key or, with the zero key, for all.
type work struct {
	key
	// makeTasks is called only once the whole experiment is planned, and after
	// that of all the work that was scheduled before.
	makeTasks func() []*pipeline.Task
	// seconds, if set, estimates the CPU time of all the tasks, as late as makeTasks.
	seconds func() float64
	// local marks tasks that are too small to be worth sending to a cluster.
	local bool
	// cell is set if the tasks time a sampler.
	cell *results.Cell
	// writes counts the rows of all the tasks together.
	writes []results.Rows

	// tasks is what makeTasks returned last.
	tasks []*pipeline.Task
}

// taskSeconds is about what it costs to start a task and store its outputs.
const taskSeconds = 2e-4

// schedule adds work to the stage.
func (s *stage) schedule(w *work) *work {
	for _, r := range w.writes {
		s.addTable(r.Output, r.Columns)
	}
	s.work = append(s.work, w)
	return w
}

func (w *work) cost() float64 {
	if w.seconds == nil {
		return taskSeconds
	}
	return taskSeconds + w.seconds()
}

// single adapts a function that makes one task.
func single(makeTask func() *pipeline.Task) func() []*pipeline.Task {
	return func() []*pipeline.Task { return []*pipeline.Task{makeTask()} }
}

// outputs returns each task's output of this name.
func (w *work) outputs(name string) []pipeline.Output {
	outputs := make([]pipeline.Output, len(w.tasks))
	for i, task := range w.tasks {
		outputs[i] = task.Output(name)
	}
	return outputs
}

// steps makes the tasks of w, and says where their rows go.
func (s *stage) steps(w *work) []publish.Step {
	w.tasks = w.makeTasks()
	steps := make([]publish.Step, len(w.tasks))
	var keyValues []table.Value
	label, cost := s.name, w.cost()/float64(len(w.tasks))
	if w.target != nil {
		keyValues, label = s.columns.keyValues(w.key), s.name+" ("+w.String()+")"
	}
	for i, task := range w.tasks {
		task.Group, task.Label, task.Local, task.Cost = s.name, label, w.local, cost
		steps[i] = publish.Step{Task: task, Key: keyValues, Cell: w.cell}
		for _, r := range w.writes {
			piece := publish.Piece{Table: s.tableName(r.Output), Output: r.Output}
			if i == 0 {
				piece.Rows = r.Count
			}
			steps[i].Pieces = append(steps[i].Pieces, piece)
		}
	}
	return steps
}
