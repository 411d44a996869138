package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// A Plan is all that is needed to fill a run's folder.
type Plan struct {
	Experiment results.Experiment
	Tables     []results.Table
	// Notes say how the data were read, which whoever reads the results must know too.
	Notes []string
	// SpareOthers refuses a folder that holds the results of another experiment.
	SpareOthers bool
	// Steps yields the work, lazily. A table's rows come in the order of its pieces.
	Steps iter.Seq[Step]
}

// A Step is a task, and those of its outputs that go into tables.
type Step struct {
	Task *pipeline.Task
	// Key holds a value for each key column of the pieces' tables.
	Key    []table.Value
	Pieces []Piece
	// Cell, if set, is what the task's timing counts for. The steps of a cell come together.
	Cell *results.Cell
	// Whole, if set, takes the place of all the above.
	Whole *Whole
}

// A Piece is an output, written by a table.Writer, that holds rows of a table.
// It may be empty, and may lack some of the table's columns.
type Piece struct {
	Table  string
	Output string
	// Rows estimates the rows. The sum over one key decides where parts end,
	// so it should not depend on how the work is split.
	Rows int
}

// A part ends with a key, once it has smallestPart rows and a quarter of those
// before it. So parts are written while other tasks run, the last one delays
// the end little, and their number grows as the logarithm of the rows.
const smallestPart = 40_000

// WriteSeconds estimates the CPU time of publishing so many rows of a table.
func WriteSeconds(t results.Table, rows int) float64 {
	const valueSeconds = 15e-9
	return float64(float64(rows*(len(t.Keys)+len(t.Columns))) * valueSeconds)
}

// A splitter gathers a table's pieces into the tasks that write its parts.
type splitter struct {
	table        results.Table
	tasks        []*pipeline.Task
	keys         [][]table.Value
	inputs       []pipeline.Output
	rows, before int
	// closed is set once the last part has its task.
	closed bool
}

func (s *splitter) endsBefore(key []table.Value) bool {
	return s.rows >= max(smallestPart, s.before/4) && !slices.EqualFunc(key, s.keys[len(s.keys)-1], table.Value.Equal)
}

func (s *splitter) add(step Step, piece Piece) {
	s.keys, s.inputs = append(s.keys, step.Key), append(s.inputs, step.Task.Output(piece.Output))
	s.rows += piece.Rows
}

func (s *splitter) end() *pipeline.Task {
	task := partKind.Task(partSpec{s.table.Keys, s.table.Columns, s.keys}, s.inputs...)
	task.Label, task.Group, task.Account, task.Local = "writing the table "+s.table.Name, s.table.Stage, "writing tables", true
	task.Cost = WriteSeconds(s.table, s.rows)
	*s = splitter{table: s.table, tasks: append(s.tasks, task), before: s.before + s.rows}
	return task
}

// close yields the task of the last part, unless that was done before. It reports whether to go on.
func (s *splitter) close(yield func(*pipeline.Task) bool) bool {
	if s.closed {
		return true
	}
	task := s.end()
	s.closed = true
	return yield(task)
}

// tasks returns the plan's tasks, and among them those that write parts, which the splitters list.
func (p Plan) tasks() (iter.Seq[*pipeline.Task], []*splitter) {
	splitters := make([]*splitter, len(p.Tables))
	byName := map[string]*splitter{}
	for i, t := range p.Tables {
		splitters[i] = &splitter{table: t}
		byName[t.Name] = splitters[i]
	}
	return func(yield func(*pipeline.Task) bool) {
		for step := range p.Steps {
			if step.Whole != nil {
				if !step.Whole.tasks(byName, yield) {
					return
				}
				continue
			}
			for _, piece := range step.Pieces {
				s := byName[piece.Table]
				if s == nil {
					panic(fmt.Sprintf("publish: the plan has no table %q", piece.Table))
				}
				if s.endsBefore(step.Key) && !yield(s.end()) {
					return
				}
				s.add(step, piece)
			}
			if !yield(step.Task) {
				return
			}
		}
		for _, s := range splitters {
			if !s.close(yield) {
				return
			}
		}
	}, splitters
}

type partSpec struct {
	Keys    table.Schema `json:"keys"`
	Columns table.Schema `json:"columns"`
	// Values holds the key of each input.
	Values [][]table.Value `json:"values"`
}

const parquetOutput, partOutput = "parquet", "part"

var partKind = pipeline.Register("part", writePart)

func writePart(ctx context.Context, job *pipeline.Job, spec partSpec) error {
	return writeParquet(job, spec.Keys, spec.Columns, func(w *table.ParquetWriter) error {
		for i, key := range spec.Values {
			for batch, err := range table.Batches(job.Input(i)) {
				if err == nil {
					err = cmp.Or(w.Write(key, batch), context.Cause(ctx))
				}
				if err != nil {
					return err
				}
			}
			job.Progress(float64(i) / float64(len(spec.Values)))
		}
		return nil
	})
}

// writeParquet gives the outputs of a task that writes a part.
func writeParquet(job *pipeline.Job, keys, columns table.Schema, fill func(*table.ParquetWriter) error) error {
	hash := sha256.New()
	w := table.NewParquetWriter(io.MultiWriter(job.Output(parquetOutput), hash), keys, columns)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return json.NewEncoder(job.Output(partOutput)).Encode(writtenPart{results.Part{Rows: w.Rows(), SHA256: hex.EncodeToString(hash.Sum(nil))}, columns})
}

// finished returns the table with its parts, once their tasks have run.
func (s *splitter) finished() (results.Table, error) {
	t := s.table
	t.Parts = make([]results.Part, len(s.tasks))
	for i, task := range s.tasks {
		in, err := task.Output(partOutput).Open()
		if err != nil {
			return results.Table{}, err
		}
		var written writtenPart
		err = json.NewDecoder(in).Decode(&written)
		_ = in.Close() // It was only read.
		if err != nil {
			return results.Table{}, err
		}
		t.Parts[i], t.Columns = written.Part, written.Columns
		t.Parts[i].File = fmt.Sprintf("part-%03d-%.12s.parquet", i, t.Parts[i].SHA256)
	}
	return t, nil
}
