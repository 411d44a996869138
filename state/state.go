// Package state turns the state of a running computation into bytes, and back.
//
// A value lists its state once, in its method Code, and that one list serves both
// directions. So what is saved and what is restored cannot drift apart:
//
//	func (s *mine) Code(c *state.Coder) {
//		c.Values(s.mean, s.covariance)
//		c.Ints(&s.steps)
//	}
//
// The bytes are for the same program to read. They are no file format.
package state

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// A Value has state that can be saved and restored.
type Value interface {
	// Code passes all that changes during a run to the coder, always in the same order.
	// A value is restored into one that was built with the same settings and sizes.
	Code(c *Coder)
}

// A Coder saves values to its bytes, or restores them from there. It works in words of 8 bytes.
type Coder struct {
	data      []byte
	restoring bool
}

const wordSize = 8

// Append appends the state of v to data.
func Append(data []byte, v Value) []byte {
	c := Coder{data: data}
	v.Code(&c)
	return c.data
}

// Restore gives v the state at the front of data, and returns the rest of data.
func Restore(data []byte, v Value) (rest []byte) {
	c := Coder{data: data, restoring: true}
	v.Code(&c)
	return c.data
}

// Restoring reports the direction, for a value that must first build what it restores.
func (c *Coder) Restoring() bool { return c.restoring }

// Values codes values that list their own state, such as a lanes.Vec, Mat, Normals or Streams.
func (c *Coder) Values(values ...Value) {
	for _, v := range values {
		v.Code(c)
	}
}

// Ints codes counters.
func (c *Coder) Ints(counters ...*int) {
	for _, n := range counters {
		*n = int(c.word(uint64(*n)))
	}
}

// Floats codes single numbers.
func (c *Coder) Floats(numbers ...*float64) {
	for _, x := range numbers {
		*x = math.Float64frombits(c.word(math.Float64bits(*x)))
	}
}

// Bools codes flags.
func (c *Coder) Bools(flags ...*bool) {
	for _, set := range flags {
		var w uint64
		if *set {
			w = 1
		}
		*set = c.word(w) == 1
	}
}

// Text codes a string.
func (c *Coder) Text(s *string) {
	if data := c.bytes([]byte(*s)); c.restoring {
		*s = string(data)
	}
}

// Bytes codes a list of bytes whose length may change.
func (c *Coder) Bytes(list *[]byte) {
	if isNil(c, list) {
		return
	}
	if data := c.bytes(*list); c.restoring {
		*list = slices.Clone(data)
	}
}

// Array codes numbers in place, so all that shares their memory is restored with them.
func (c *Coder) Array(numbers []float64) {
	if data := c.bytes(Bytes(numbers)); c.restoring {
		if len(data) != wordSize*len(numbers) {
			panic(fmt.Sprintf("state: %d numbers were saved, and there is room for %d", len(data)/wordSize, len(numbers)))
		}
		copy(Bytes(numbers), data)
	}
}

// Slices codes lists of numbers whose lengths may change.
func (c *Coder) Slices(lists ...*[]float64) {
	for _, list := range lists {
		if isNil(c, list) {
			continue
		}
		if data := c.bytes(Bytes(*list)); c.restoring {
			*list = make([]float64, len(data)/wordSize)
			copy(Bytes(*list), data)
		}
	}
}

// List codes a list whose length may change. In restoring, code gets items that are zero.
func List[T any](c *Coder, items *[]T, code func(*T, *Coder)) {
	if isNil(c, items) {
		return
	}
	n := len(*items)
	if c.Ints(&n); c.restoring {
		*items = make([]T, n)
	}
	for i := range *items {
		code(&(*items)[i], c)
	}
}

// isNil codes whether a list is nil, so that one which is made when first needed comes back unmade.
func isNil[T any](c *Coder, list *[]T) bool {
	absent := *list == nil
	if c.Bools(&absent); absent {
		*list = nil
	}
	return absent
}

// Bytes returns the memory of the numbers.
func Bytes(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), wordSize*len(numbers))
}

func (c *Coder) word(w uint64) uint64 {
	if c.restoring {
		return binary.LittleEndian.Uint64(c.take(wordSize))
	}
	c.data = binary.LittleEndian.AppendUint64(c.data, w)
	return w
}

// bytes codes a length and that many bytes. In restoring, it returns them.
func (c *Coder) bytes(data []byte) []byte {
	n := len(data)
	if c.Ints(&n); c.restoring {
		return slices.Clip(c.take(n))
	}
	c.data = append(c.data, data...)
	return nil
}

func (c *Coder) take(n int) (front []byte) {
	front, c.data = c.data[:n], c.data[n:]
	return front
}
