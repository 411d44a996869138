package table

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const (
	count = Int("count")
	value = Float("value")
	name  = Text("name")
)

var (
	schema = NewSchema(value, count, name)
	keys   = NewSchema(Text("sampler"), Float("d"))
)

type columns struct {
	values []float64
	counts []int64
	names  []string
}

// random returns rows with runs of equal values of all lengths, nulls and edge values.
func random(rows int) columns {
	r := rand.New(rand.NewPCG(1, 2))
	var c columns
	for len(c.values) < rows {
		x := []float64{math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), r.Float64(), -r.Float64()}[r.IntN(6)]
		n := []int64{NullInt, math.MaxInt64, -1, int64(len(c.values)), r.Int64()}[r.IntN(5)]
		s := []string{"", "x1", "θ", fmt.Sprint(r.IntN(300))}[r.IntN(4)]
		for range min(1+r.IntN(1<<r.IntN(8)), rows-len(c.values)) {
			c.values, c.counts, c.names = append(c.values, x), append(c.counts, n), append(c.names, s)
		}
	}
	return c
}

func (c columns) append(to Sink, from, end int) {
	name.Append(to, c.names[from:end]...)
	value.Append(to, c.values[from:end]...)
	count.Append(to, c.counts[from:end]...)
}

func (c columns) check(t *testing.T, b Batch) {
	t.Helper()
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	if !slices.EqualFunc(value.Of(b), c.values, sameBits) || !slices.Equal(count.Of(b), c.counts) || !slices.Equal(name.Of(b), c.names) {
		t.Errorf("the %d rows read differ from the %d written", b.Len(), len(c.values))
	}
}

// parquet writes the rows in batches of this size.
func (c columns) parquet(t testing.TB, size int) []byte {
	t.Helper()
	var file bytes.Buffer
	w := NewParquetWriter(&file, keys, append(NewSchema(Float("absent")), schema...))
	for from := 0; from < len(c.values); from += size {
		b := NewBuilder(schema)
		c.append(b, from, min(from+size, len(c.values)))
		batch, err := b.Batch()
		must(t, err)
		must(t, w.Write([]Value{String("am"), Number(2)}, batch))
	}
	must(t, w.Close())
	return file.Bytes()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStreamKeepsRowsInBoundedBatches(t *testing.T) {
	for _, rows := range []int{0, 1, 100_000} {
		c := random(rows)
		var stream bytes.Buffer
		w := NewWriter(&stream, schema)
		for i := range rows / 2 {
			w.Row(c.values[i], c.counts[i], c.names[i])
		}
		for i := rows / 2; i < rows; i += 100 {
			c.append(w, i, min(i+100, rows))
		}
		must(t, w.Close())
		for batch, err := range Batches(bytes.NewReader(stream.Bytes())) {
			if must(t, err); batch.Len() > batchValues/3+100 {
				t.Errorf("a batch has %d rows", batch.Len())
			}
		}
		all, err := Read(&stream)
		must(t, err)
		if c.check(t, all); !slices.Equal(all.Schema(), schema) {
			t.Errorf("schema: %v", all.Schema())
		}
	}
}

func TestMistakesAreErrors(t *testing.T) {
	for want, write := range map[string]func(*Writer){
		"does not fit":              func(w *Writer) { w.Row(1.0) },
		"takes values of type":      func(w *Writer) { w.Row(1, 1, "x") },
		`no column "value" of type`: func(w *Writer) { Int("value").Append(w, 1) },
		`"count" has 0 values`:      func(w *Writer) { value.Repeat(w, 1, 3) },
	} {
		w := NewWriter(&bytes.Buffer{}, schema)
		write(w)
		if err := w.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The rows fill more than one row group.
const manyRows = 400_000

func TestParquetKeepsRows(t *testing.T) {
	c := random(manyRows)
	file := bytes.NewReader(c.parquet(t, 5000))
	opened, err := OpenParquet(file, file.Size())
	if err != nil {
		t.Fatal(err)
	}
	all, err := Collect(opened.Batches())
	must(t, err)
	c.check(t, all)
	if d := slices.Compact(slices.Clone(Float("d").Of(all))); !slices.Equal(d, []float64{2}) || !math.IsNaN(Float("absent").Of(all)[manyRows-1]) {
		t.Errorf("the key is %v, or an absent column is not null", d)
	}
	some, err := Collect(opened.Batches("name", "d"))
	must(t, err)
	if !slices.Equal(some.Schema(), NewSchema(name, Float("d"))) || !slices.Equal(name.Of(some), c.names) {
		t.Errorf("chosen columns: %v", some.Schema())
	}
}

// Readers pass over row groups by their bounds, so wrong ones would lose rows.
func TestParquetBoundsAreThoseOfTheRows(t *testing.T) {
	c := random(3 * pageRows)
	file := bytes.NewReader(c.parquet(t, 5000))
	opened, err := OpenParquet(file, file.Size())
	must(t, err)
	names := slices.DeleteFunc(c.names, func(s string) bool { return s == "" })
	for column, want := range map[string][2]Value{
		"name": {String(slices.Min(names)), String(slices.Max(names))}, "sampler": {String("am"), String("am")}, "d": {Number(2), Number(2)}, "absent": {},
	} {
		if !opened.Narrow(func(bounds Bounds) bool {
			low, high := bounds(column)
			return low.Equal(want[0]) && high.Equal(want[1])
		}) {
			t.Fatalf("%s has other bounds than %v", column, want)
		}
	}
}

// fastparquet reads no other kind of page in full.
func TestParquetPagesArePlainAndOfVersion1(t *testing.T) {
	data := bytes.NewReader(random(100).parquet(t, 100))
	file, err := parquet.OpenFile(data, data.Size())
	must(t, err)
	for _, column := range file.Metadata().RowGroups[0].Columns {
		if pages := column.MetaData.EncodingStats; len(pages) != 1 || pages[0].PageType != format.DataPage || pages[0].Encoding != format.Plain {
			t.Errorf("%s has the pages %v", column.MetaData.PathInSchema, pages)
		}
	}
}

// The hash pins the bytes across processors, whose encoders differ in the library.
func TestParquetBytesDependOnlyOnRows(t *testing.T) {
	const want = "ebc5515190596784"
	c := random(manyRows)
	for _, size := range []int{333, manyRows} {
		if got := fmt.Sprintf("%.8x", sha256.Sum256(c.parquet(t, size))); got != want {
			t.Errorf("batches of %d give the hash %s, want %s", size, got, want)
		}
	}
}

// The rows are shaped like a part of a metrics table: ten cells of four metrics.
func BenchmarkParquet(b *testing.B) {
	metrics := NewSchema(count, Int("iteration"), name, Text("variable"), value)
	rows := NewBuilder(metrics)
	for i := range 4000 {
		rows.Row(i%1000, 1000, fmt.Sprint("squared_error", i/1000), []string{"x1", ""}[i/2000], rand.Float64())
	}
	batch, err := rows.Batch()
	must(b, err)
	keys := NewSchema(Text("target"), Text("case"), Float("d"), Float("m"), Float("s"), Text("sampler"))
	for b.Loop() {
		w := NewParquetWriter(io.Discard, keys, metrics)
		for range 10 {
			must(b, w.Write([]Value{String("targets"), String("d=2,m=1,s=1"), Number(2), Number(1), Number(1), String("roadrunner")}, batch))
		}
		must(b, w.Close())
	}
}
