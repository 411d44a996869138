package table

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/apache/arrow/go/v15/arrow/ipc"
)

// A Writer streams a table in Arrow's format, holding one batch at a time.
// It keeps its first error, which Err and Close return.
type Writer struct {
	*Builder
	stream  *ipc.Writer
	started bool
}

// NewWriter returns a Writer of a table with this schema.
func NewWriter(out io.Writer, schema Schema) *Writer {
	w := &Writer{Builder: NewBuilder(schema), stream: ipc.NewWriter(out, ipc.WithSchema(schema.arrow()))}
	w.full = w.flush
	return w
}

// Err returns the first error so far, so that long work can stop early.
func (w *Writer) Err() error { return w.err }

// Close writes the last rows. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.values > 0 || !w.started {
		w.flush()
	}
	w.fail(w.stream.Close())
	return w.err
}

func (w *Writer) flush() {
	batch, err := w.Batch()
	if err == nil {
		err = w.stream.Write(batch.record)
	}
	w.fail(err)
	for i := range w.columns {
		w.columns[i].reset()
	}
	w.values, w.started = 0, true
}

// Batches reads what a Writer wrote, a batch at a time. Each stays valid after
// the next is read. An empty input has no batches.
func Batches(in io.Reader) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		var first [1]byte
		n, err := io.ReadFull(in, first[:])
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			yield(Batch{}, err)
			return
		}
		stream, err := ipc.NewReader(io.MultiReader(bytes.NewReader(first[:n]), in))
		if err != nil {
			yield(Batch{}, err)
			return
		}
		schema := schemaOf(stream.Schema())
		for stream.Next() {
			record := stream.Record()
			record.Retain() // The garbage collector frees it.
			if !yield(Batch{schema, record}, nil) {
				return
			}
		}
		if err := stream.Err(); err != nil {
			yield(Batch{}, err)
		}
	}
}

// Read reads all that a Writer wrote.
func Read(in io.Reader) (Batch, error) { return Collect(Batches(in)) }
