package datafile

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roadrunner/roadrunner/internal/table"
)

// ReadTyped reads a Parquet file that a program wrote, as it is. Whole numbers and truth values become
// integers, and other numbers doubles. Columns that are neither numbers nor texts are refused.
// Messages call the file by the given name.
func ReadTyped(path, name string) (batch table.Batch, err error) {
	t := &Table{path: name}
	err = visit(path, func(_ version, data *io.SectionReader) error {
		return t.inParquet(data, func(file *parquet.File) error {
			if err := t.checkSize(int(file.NumRows()), len(file.Root().Columns())); err != nil {
				return err
			}
			sources := flatColumns(file)
			schema, err := t.typedSchema(file, sources)
			if err != nil {
				return err
			}
			out := table.NewBuilder(schema)
			for i, source := range sources {
				for _, group := range file.Metadata().RowGroups {
					for chunk := openChunk(data, source, &group.Columns[source.leaf].MetaData); chunk.left > 0; {
						texts, err := chunk.readPage()
						if err == nil {
							err = appendTyped(out, schema[i], texts)
						}
						if err != nil {
							return fmt.Errorf("%s, column %s: %w", name, quote(source.name), err)
						}
					}
				}
			}
			batch, err = out.Batch()
			return err
		})
	})
	return batch, err
}

func (t *Table) typedSchema(file *parquet.File, sources []parquetColumn) (schema table.Schema, err error) {
	for i, c := range file.Root().Columns() {
		if i >= len(sources) || sources[i].name != c.Name() || sources[i].isTime {
			return nil, fmt.Errorf("%s has a list, structure, date or time in its column %s; write numbers and texts only", t.path, quote(c.Name()))
		}
		if schema.Index(c.Name()) >= 0 {
			return nil, fmt.Errorf("%s has two columns named %s; rename one", t.path, quote(c.Name()))
		}
		f := table.Field{Name: c.Name(), Type: table.FloatType}
		switch _, isDecimal := sources[i].logical.(*format.DecimalType); {
		case isDecimal:
		case slices.Contains([]parquet.Kind{parquet.Boolean, parquet.Int32, parquet.Int64}, sources[i].Kind()):
			f.Type = table.IntType
		case sources[i].isText():
			f.Type = table.TextType
		}
		schema = append(schema, f)
	}
	return schema, nil
}

// appendTyped appends the cells that [parquetColumn.spell] has written.
func appendTyped(out *table.Builder, f table.Field, texts []string) (err error) {
	switch f.Type {
	case table.TextType:
		table.Text(f.Name).Append(out, texts...)
	case table.IntType:
		values := slices.Repeat([]int64{table.NullInt}, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			switch texts[i] {
			case "":
			case "false":
				values[i] = 0
			case "true":
				values[i] = 1
			default:
				values[i], err = strconv.ParseInt(texts[i], 10, 64)
			}
		}
		table.Int(f.Name).Append(out, values...)
	case table.FloatType:
		values := slices.Repeat([]float64{math.NaN()}, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			if texts[i] != "" {
				values[i], err = strconv.ParseFloat(texts[i], 64)
			}
		}
		table.Float(f.Name).Append(out, values...)
	}
	return err
}
