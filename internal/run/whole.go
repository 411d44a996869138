package run

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Whole is a task that reads finished tables, and writes all of another with [WriteWhole].
// That table has no key, and its columns are known only then. If the task writes nothing, it is absent.
type Whole struct {
	// Reads names tables whose steps have all come before.
	Reads []string
	Table string
	// Task makes the task, given the Parquet parts of each of those.
	Task func(parts [][]pipeline.Output) *pipeline.Task
}

// tasks yields the last parts of the tables that w reads, and then its own task. It reports whether to go on.
func (w *Whole) tasks(byName map[string]*splitter, yield func(*pipeline.Task) bool) bool {
	parts := make([][]pipeline.Output, len(w.Reads))
	for i, name := range w.Reads {
		s := byName[name]
		if !s.close(yield) {
			return false
		}
		for _, task := range s.tasks {
			parts[i] = append(parts[i], task.Output(parquetOutput))
		}
	}
	s := byName[w.Table]
	s.tasks, s.closed = []*pipeline.Task{w.Task(parts)}, true
	return yield(s.tasks[0])
}

// WriteWhole gives the table of a [Whole]'s task.
func WriteWhole(job *pipeline.Job, rows table.Batch) error {
	return writeParquet(job, nil, rows.Schema(), func(w *table.ParquetWriter) error { return w.Write(nil, rows) })
}

// present leaves out the tables whose tasks wrote nothing.
func present(splitters []*splitter) []*splitter {
	return slices.DeleteFunc(slices.Clone(splitters), func(s *splitter) bool { return !s.tasks[0].Output(partOutput).Written() })
}

// A writtenPart is what a task tells of the part that it wrote.
type writtenPart struct {
	results.Part
	Columns table.Schema `json:"columns"`
}
