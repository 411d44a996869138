package datafile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A chunk reads the pages of a column in one row group, with the library's codecs and
// encodings. The library's own page reader refuses the older LZ4 and pages without values,
// never ends on damaged LZ4, and misreads the 32-bit integers that DuckDB writes as deltas.
// Damage may cause a panic, as it does in the library.
type chunk struct {
	parquetColumn
	codec      format.CompressionCodec
	in         *bufio.Reader
	dictionary []string
	// left counts the rows that are still to come.
	left int64
}

func openChunk(data *io.SectionReader, column parquetColumn, metadata *format.ColumnMetaData) *chunk {
	start := metadata.DataPageOffset
	if metadata.DictionaryPageOffset > 0 {
		start = min(start, metadata.DictionaryPageOffset)
	}
	in := bufio.NewReader(io.NewSectionReader(data, start, metadata.TotalCompressedSize))
	return &chunk{parquetColumn: column, codec: metadata.Codec, in: in, left: metadata.NumValues}
}

// readPage returns the cells of the next page. A null is empty.
func (c *chunk) readPage() ([]string, error) {
	var header format.PageHeader
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(c.in)).Decode(&header); err != nil {
		return nil, err
	}
	if max(header.CompressedPageSize, header.UncompressedPageSize) > MaxBytes || header.DictionaryPageHeader.V.NumValues > MaxCells {
		return nil, errors.New("a page is past the limit of a whole file")
	}
	page, size := make([]byte, header.CompressedPageSize), int(header.UncompressedPageSize)
	if _, err := io.ReadFull(c.in, page); err != nil {
		return nil, err
	}
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(page) {
		return nil, errors.New("a page does not have its checksum")
	}
	if header.Type == format.DataPageV2 {
		return c.readVersion2(header.DataPageHeaderV2.V, page, size)
	}
	page, err := decompress(c.codec, page, size)
	switch {
	case err != nil:
	case header.Type == format.DataPage:
		return c.readVersion1(header.DataPageHeader.V, page)
	case header.Type == format.DictionaryPage:
		c.dictionary, err = c.values(page, format.Plain, int(header.DictionaryPageHeader.V.NumValues))
	}
	return nil, err
}

// In version 1 the levels come after their length, and are compressed with the values.
func (c *chunk) readVersion1(header format.DataPageHeader, page []byte) ([]string, error) {
	if !c.optional {
		return c.cells(nil, page, header.Encoding, header.NumValues)
	}
	if header.DefinitionLevelEncoding != format.RLE {
		return nil, fmt.Errorf("nulls are in the retired encoding %v", header.DefinitionLevelEncoding)
	}
	end := 4 + int(binary.LittleEndian.Uint32(page))
	return c.cells(page[4:end], page[end:], header.Encoding, header.NumValues)
}

// In version 2 only the values are compressed.
func (c *chunk) readVersion2(header format.DataPageHeaderV2, page []byte, size int) (_ []string, err error) {
	start := int(header.RepetitionLevelsByteLength)
	end := start + int(header.DefinitionLevelsByteLength)
	data := page[end:]
	if header.IsCompressed.V || !header.IsCompressed.Valid {
		if data, err = decompress(c.codec, data, size-end); err != nil {
			return nil, err
		}
	}
	return c.cells(page[start:end], data, header.Encoding, header.NumValues)
}

// cells gives each of so many rows the next value or, where its level is 0, none.
func (c *chunk) cells(levels, data []byte, e format.Encoding, rows int32) ([]string, error) {
	if c.left -= int64(rows); c.left < 0 || rows < 0 {
		return nil, errors.New("a page has too many rows")
	}
	if !c.optional {
		return c.values(data, e, int(rows))
	}
	levels, err := (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, levels)
	if err != nil || len(levels) < int(rows) {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	levels = levels[:rows]
	values, err := c.values(data, e, len(levels)-bytes.Count(levels, []byte{0}))
	if err != nil || len(values) == len(levels) {
		return values, err
	}
	cells := make([]string, rows)
	for row, level := range levels {
		if level != 0 {
			cells[row], values = values[0], values[1:]
		}
	}
	return cells, nil
}

// values decodes and spells n values.
func (c *chunk) values(data []byte, e format.Encoding, n int) ([]string, error) {
	texts := make([]string, 0, n)
	if n == 0 {
		return texts, nil
	}
	if e == format.RLEDictionary || e == parquet.PlainDictionary.Encoding() {
		indices, err := parquet.RLEDictionary.DecodeInt32(nil, data)
		if err != nil || len(indices) < n {
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		for _, i := range indices[:n] {
			texts = append(texts, c.dictionary[i])
		}
		return texts, nil
	}
	decoded, err := c.decode(data, e)
	if err != nil {
		return nil, err
	}
	if raw, offsets := decoded.Data(); c.Kind() == parquet.ByteArray && len(offsets) != n+1 || c.Kind() != parquet.ByteArray && len(raw) < c.EstimateSize(n) {
		return nil, errors.New("a page does not have its values")
	}
	reader, values := c.NewPage(0, n, decoded).Values(), make([]parquet.Value, min(n, 1024))
	for len(texts) < n {
		read, err := reader.ReadValues(values)
		if read == 0 {
			return nil, cmp.Or(err, io.ErrNoProgress)
		}
		for _, v := range values[:read] {
			texts = append(texts, c.spell(v))
		}
	}
	return texts, nil
}

func (c *chunk) decode(data []byte, e format.Encoding) (encoding.Values, error) {
	if c.Kind() != parquet.Int32 || e != format.DeltaBinaryPacked {
		return c.Decode(c.NewValues(nil, nil), data, parquet.LookupEncoding(e))
	}
	// DuckDB lets a delta have 33 bits, where others wrap around. The low 32 bits of a wide sum are right for both.
	wide, err := parquet.DeltaBinaryPacked.DecodeInt64(nil, data)
	narrow := make([]int32, len(wide))
	for i, x := range wide {
		narrow[i] = int32(x)
	}
	return encoding.Int32Values(narrow), err
}

// decompress returns the size bytes that data stands for.
func decompress(codec format.CompressionCodec, data []byte, size int) ([]byte, error) {
	if size == 0 || codec == format.Uncompressed {
		return data[:size], nil
	}
	out := make([]byte, size)
	if codec != format.Lz4 && codec != format.Lz4Raw {
		return parquet.LookupCompressionCodec(codec).Decode(out, data)
	}
	// Under the older name, Hadoop writes frames and others write one bare block.
	if codec == format.Lz4 && unframe(out, data) {
		return out, nil
	}
	n, err := lz4.UncompressBlock(data, out)
	return out[:n], err
}

// unframe fills out from Hadoop's frames, if that is what data holds. A frame gives
// its size unpacked, and then blocks of LZ4, each after its own size.
func unframe(out, data []byte) bool {
	for due := 0; len(data) >= 4; {
		size := int(binary.BigEndian.Uint32(data))
		if data = data[4:]; due == 0 {
			due = size
			continue
		} else if size > len(data) {
			return false
		}
		n, err := lz4.UncompressBlock(data[:size], out)
		if err != nil || n > due {
			return false
		}
		out, data, due = out[n:], data[size:], due-n
	}
	return len(out) == 0 && len(data) == 0
}
