package datafile

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func TestParquetTypes(t *testing.T) {
	for file, want := range map[string]string{
		"duration_s.parquet":      "a date, time or duration is not a number",
		"duration_ns.parquet":     "a date, time or duration is not a number",
		"duckdb_v2_int32.parquet": "300 of mean -2029404",
		"float16.parquet":         "3 of mean 2.166667",
	} {
		// The decimal mark is that of text alone.
		if got := describe(contents(t, file), Options{Decimal: "comma"}); !strings.Contains(got, want) {
			t.Errorf("%s: got %s; want %s", file, got, want)
		}
	}
	for bits, want := range map[uint16]float64{0x0001: 0x1p-24, 0x0400: 0x1p-14, 0xc000: -2, 0x7bff: 65504, 0xfc00: math.Inf(-1)} {
		if got := float16(bits); got != want {
			t.Errorf("%#x is %g, not %g", bits, got, want)
		}
	}
}

// onePage returns a Parquet file with the optional column y of two doubles, all in one page.
func onePage(t *testing.T, codec format.CompressionCodec, header format.PageHeader, body string) string {
	marshal := func(v any) string {
		data, err := thrift.Marshal(new(thrift.CompactProtocol), v)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	header.CompressedPageSize = int32(len(body))
	page := marshal(&header) + body
	footer := marshal(&format.FileMetaData{
		Version: 1, NumRows: 2,
		Schema: []format.SchemaElement{
			{Name: "table", NumChildren: thrift.New[int32](1)},
			{Name: "y", Type: thrift.New(format.Double), RepetitionType: thrift.New(format.Optional)},
		},
		RowGroups: []format.RowGroup{{NumRows: 2, Columns: []format.ColumnChunk{{MetaData: format.ColumnMetaData{
			Type: format.Double, PathInSchema: []string{"y"}, Codec: codec, NumValues: 2, DataPageOffset: 4, TotalCompressedSize: int64(len(page)),
		}}}}},
	})
	return "PAR1" + page + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

func TestParquetWithLZ4(t *testing.T) {
	const levels, values = "\x02\x00\x00\x00\x04\x01", "\x00\x00\x00\x00\x00\x00\xf8\x3f\x00\x00\x00\x00\x00\x00\x04\x40" // 1.5 and 2.5
	// These blocks hold only literals, after their number.
	const whole, first, second = "\xf0\x07" + levels + values, "\x60" + levels, "\xf0\x01" + values
	size := func(text string) string { return string(binary.BigEndian.AppendUint32(nil, uint32(len(text)))) }
	header := format.PageHeader{
		Type: format.DataPage, UncompressedPageSize: int32(len(levels + values)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: 2, DefinitionLevelEncoding: format.RLE}),
	}
	for name, body := range map[string]string{
		"a bare block":          whole,
		"two frames":            size(levels) + size(first) + first + size(values) + size(second) + second,
		"a frame of two blocks": size(levels+values) + size(first) + first + size(second) + second,
	} {
		if got := describe(onePage(t, format.Lz4, header, body), Options{}); got != "2 of mean 2" {
			t.Errorf("%s: %s", name, got)
		}
	}
	for body, want := range map[string]string{whole: "2 of mean 2", whole[:20]: "not a whole Parquet file", first: "not a whole Parquet file"} {
		if got := describe(onePage(t, format.Lz4Raw, header, body), Options{}); !strings.Contains(got, want) {
			t.Errorf("%q: got %s; want %s", body, got, want)
		}
	}
}

func TestParquetPageWithoutValues(t *testing.T) {
	header := format.PageHeader{
		Type: format.DataPageV2, UncompressedPageSize: 2,
		DataPageHeaderV2: thrift.New(format.DataPageHeaderV2{NumValues: 2, NumNulls: 2, NumRows: 2, DefinitionLevelsByteLength: 2}),
	}
	table, err := parseText(onePage(t, format.Snappy, header, "\x04\x00"))
	if err != nil {
		t.Fatal(err)
	}
	if y := table.Columns[0]; !y.IsGap(0) || !y.IsGap(1) {
		t.Errorf("got %q and %q; want two gaps", y.Text(0), y.Text(1))
	}
}
