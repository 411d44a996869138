package stages

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// A Kind is the settings of a user's kind of stage, which makes a table of other tables.
// It is a struct that embeds [Inputs]. If it reads files, it is also a [forward.Reading].
type Kind interface {
	plan.TableReader
	// Run gets a table for each entry of `from`. What it returns must depend only on those, its settings and its files.
	Run(ctx context.Context, inputs []Table) (Table, error)
}

// Register adds a kind of stage. The function defaults returns a pointer to fresh settings.
func Register(kind, summary string, defaults func() Kind) {
	plan.Register(kind, summary, func() plan.Kind { return defaults() })
}

// Inputs gives a [Kind] the setting `from`, and its place in a plan.
type Inputs struct {
	From []string `json:"from" help:"The stages or tables to read."`
}

// ReadsTables marks the stage for the planner.
func (Inputs) ReadsTables() {}

// Plan is called by the planner.
func (Inputs) Plan(s *plan.Stage) error {
	if err := s.Decode(); err != nil {
		return err
	}
	return s.ScheduleWhole(func(inputs []plan.TableInput) *pipeline.Task {
		task := ownKind.Task(ownSpec{s.Kind(), inputs})
		if reading, ok := s.Kind().Settings.(forward.Reading); ok {
			task.Files = reading.Files()
		}
		return task
	})
}

// A Table is columns of equal length.
type Table []Column

// A Column has values of one type, so only one of its slices is not nil. Null is NaN, [NullInt] or the empty text.
type Column struct {
	Name   string
	Floats []float64
	Ints   []int64
	Texts  []string
}

// NullInt stands for null among integers.
const NullInt = table.NullInt

// Column returns the column of this name, or one without values.
func (t Table) Column(name string) Column {
	if i := slices.IndexFunc(t, func(c Column) bool { return c.Name == name }); i >= 0 {
		return t[i]
	}
	return Column{Name: name}
}

type ownSpec struct {
	Kind   setting.Choice[plan.Kind] `json:"kind"`
	Inputs []plan.TableInput         `json:"inputs"`
}

var ownKind = pipeline.Register("own", func(ctx context.Context, job *pipeline.Job, spec ownSpec) error {
	inputs := make([]Table, len(spec.Inputs))
	take := func(input, _ int, in io.Reader) error { return inputs[input].appendParquet(in) }
	return makeTable(ctx, job, spec.Inputs, take, func() (rows table.Batch, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = panics.Error(cause)
			}
		}()
		made, err := spec.Kind.Settings.(Kind).Run(ctx, inputs)
		if err != nil {
			return rows, err
		}
		return made.batch()
	})
})

// appendParquet takes in the rows of one of the table's parts.
func (t *Table) appendParquet(in io.Reader) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	file, err := table.OpenParquet(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for batch, err := range file.Batches() {
		if err != nil {
			return err
		}
		for i, f := range batch.Schema() {
			if i == len(*t) {
				*t = append(*t, Column{Name: f.Name})
			}
			c := &(*t)[i]
			c.Floats, c.Ints, c.Texts = append(c.Floats, table.Float(f.Name).Of(batch)...), append(c.Ints, table.Int(f.Name).Of(batch)...), append(c.Texts, table.Text(f.Name).Of(batch)...)
		}
	}
	return nil
}

func (t Table) batch() (table.Batch, error) {
	schema := make(table.Schema, len(t))
	for i, c := range t {
		switch {
		case c.Name == "" || schema.Index(c.Name) >= 0:
			return table.Batch{}, fmt.Errorf("column %d needs a name of its own", i+1)
		case c.Ints == nil && c.Texts == nil:
			schema[i] = table.Float(c.Name).Field()
		case c.Floats == nil && c.Texts == nil:
			schema[i] = table.Int(c.Name).Field()
		case c.Floats == nil && c.Ints == nil:
			schema[i] = table.Text(c.Name).Field()
		default:
			return table.Batch{}, fmt.Errorf("the column %q has values of two types", c.Name)
		}
	}
	out := table.NewBuilder(schema)
	for i, c := range t {
		switch schema[i].Type {
		case table.FloatType:
			table.Float(c.Name).Append(out, c.Floats...)
		case table.IntType:
			table.Int(c.Name).Append(out, c.Ints...)
		case table.TextType:
			table.Text(c.Name).Append(out, c.Texts...)
		}
	}
	return out.Batch()
}
