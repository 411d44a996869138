package chains

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
)

// A coder appends values to data, or takes them from its front, in words of 8
// bytes, so that numbers are read in place; gob would cost a twentieth of a run.
// It checks nothing: the cache gives only whole outputs of this same program.
type coder struct {
	data    []byte
	reading bool
}

const wordSize = 8

func (c *coder) word(w uint64) uint64 {
	if c.reading {
		return binary.LittleEndian.Uint64(c.take(wordSize))
	}
	c.data = binary.LittleEndian.AppendUint64(c.data, w)
	return w
}

func (c *coder) count(n *int) { *n = int(c.word(uint64(*n))) }

func (c *coder) flag(set *bool) {
	var w uint64
	if *set {
		w = 1
	}
	*set = c.word(w) == 1
}

func (c *coder) number(x *float64) { *x = math.Float64frombits(c.word(math.Float64bits(*x))) }

func (c *coder) numbers(xs *[]float64) {
	if data := c.bytes(arrow.Float64Traits.CastToBytes(*xs)); c.reading {
		*xs = arrow.Float64Traits.CastFromBytes(data)
	}
}

func (c *coder) text(s *string) {
	if data := c.bytes([]byte(*s)); c.reading {
		*s = string(data)
	}
}

// codeList codes a length, and that many items.
func codeList[T any](c *coder, items *[]T, code func(*T, *coder)) {
	n := len(*items)
	if c.count(&n); c.reading {
		*items = make([]T, n)
	}
	for i := range *items {
		code(&(*items)[i], c)
	}
}

// bytes codes a length, and that many bytes filled up to whole words. It returns those that it read.
func (c *coder) bytes(data []byte) []byte {
	n := len(data)
	c.count(&n)
	padding := -n & (wordSize - 1)
	if c.reading {
		return slices.Clip(c.take(n + padding)[:n])
	}
	c.data = append(append(c.data, data...), make([]byte, padding)...)
	return nil
}

func (c *coder) take(n int) (front []byte) {
	front, c.data = c.data[:n], c.data[n:]
	return front
}
