package datafile

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
)

// readParquet reads the columns of a Parquet file that are not nested.
func (t *Table) readParquet(data *io.SectionReader) error {
	var sources []parquetColumn
	t.separator = noSeparator
	t.scan = func(data *io.SectionReader, columns []*Column, use func(*Column, cell)) error {
		return t.scanParquet(data, sources, columns, use)
	}
	err := t.inParquet(data, func(file *parquet.File) error {
		rows := int(file.NumRows())
		if err := t.checkSize(rows, len(file.Root().Columns())); err != nil || rows == 0 {
			return err
		}
		sources = flatColumns(file)
		for i, source := range sources {
			c := t.addColumn(cell{text: source.name}, i, rows)
			if c.isTime = source.isTime; !source.isText() {
				c.stated = point
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.scan(data, t.Columns, (*Column).add)
}

func (t *Table) inParquet(data *io.SectionReader, use func(*parquet.File) error) (err error) {
	defer func() {
		// The library panics on some kinds of damage.
		if cause := recover(); cause != nil {
			err = t.damaged(cause)
		}
	}()
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return t.damaged(err)
	}
	return use(file)
}

func (t *Table) damaged(cause any) error {
	return fmt.Errorf("%s is not a whole Parquet file, or is of a kind that cannot be read (%v); write it again", t.path, cause)
}

func (t *Table) scanParquet(data *io.SectionReader, sources []parquetColumn, columns []*Column, use func(*Column, cell)) error {
	return t.inParquet(data, func(file *parquet.File) error {
		bytes := 0
		for _, c := range columns {
			source, left := sources[c.index], file.NumRows()
			for _, group := range file.Metadata().RowGroups {
				metadata := &group.Columns[source.leaf].MetaData
				if left -= metadata.NumValues; left < 0 || metadata.NumValues < 0 {
					break
				}
				for chunk := openChunk(data, source, metadata); chunk.left > 0; {
					texts, err := chunk.readPage()
					if err != nil {
						return t.damaged(fmt.Errorf("column %s: %w", quote(c.Name), err))
					}
					for _, text := range texts {
						if bytes += len(text); bytes > MaxBytes {
							return bytesError(t.path)
						}
						use(c, cell{text: text})
					}
				}
			}
			if left != 0 || int64(len(c.values)) != file.NumRows() {
				return t.damaged(fmt.Sprintf("column %s does not have its %d rows", quote(c.Name), file.NumRows()))
			}
		}
		return nil
	})
}
