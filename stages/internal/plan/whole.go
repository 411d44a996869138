package plan

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/pipeline"
)

// A TableReader is a kind of stage that takes tables rather than cells. Its
// `from` names them, so it may have sample_draws as well as sample.
type TableReader interface {
	Kind
	ReadsTables()
}

// stageOf returns the stage that would write the table of this name, or the name itself.
func stageOf(table string, stages []string) string {
	for name := table; ; {
		if slices.Contains(stages, name) {
			return name
		}
		end := strings.LastIndex(name, "_")
		if end < 0 {
			return table
		}
		name = name[:end]
	}
}

// A TableInput is a table that a task reads, and the number of its parts.
type TableInput struct {
	Name  string `json:"name"`
	Parts int    `json:"parts"`
}

// ScheduleWhole gives a [TableReader] its one task, which makes the stage's main table as [run.Whole] says.
func (s *Stage) ScheduleWhole(makeTask func([]TableInput) *pipeline.Task) error {
	var known []string
	for _, input := range s.Inputs {
		for _, t := range input.tables {
			known = append(known, t.Name)
		}
	}
	from, _ := s.Node.Get("from").Items()
	s.whole = &run.Whole{Table: s.Name}
	for _, node := range from {
		if len(known) == 0 {
			return node.Errorf("%q writes no table; name a stage that does, such as a metrics or aggregate stage", node.Text())
		} else if !slices.Contains(known, node.Text()) {
			return node.Errorf("the experiment has no table %q; %s", node.Text(), spelling.Hint(node.Text(), known))
		}
		if slices.Contains(s.whole.Reads, node.Text()) {
			return node.Errorf("%q is listed twice; remove one", node.Text())
		}
		s.whole.Reads = append(s.whole.Reads, node.Text())
	}
	s.whole.Task = func(parts [][]pipeline.Output) *pipeline.Task {
		inputs := make([]TableInput, len(parts))
		for i := range parts {
			inputs[i] = TableInput{s.whole.Reads[i], len(parts[i])}
		}
		task := makeTask(inputs)
		for _, part := range slices.Concat(parts...) {
			task.AddInput(part)
		}
		task.Group, task.Label, task.Local, task.Cost = s.Name, s.Name, true, taskSeconds
		return task
	}
	s.AddTable(results.Main, nil)
	return nil
}
