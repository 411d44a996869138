// Package radix sorts numbers.
package radix

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// radixBits keeps one pass's counters and write positions in the near caches.
	radixBits = 11
	// smallBucket is the size up to which insertion beats another pass.
	smallBucket = 32
)

// A Run is a number that is not NaN, with where it stood and how often it came there in a row.
type Run struct {
	Value         float64
	Place, Length int32
}

// A Sorter sorts runs by value with a most-significant-digit radix sort,
// several times faster than a comparison sort.
type Sorter struct {
	// counters is a stack with one pass's bucket counters for each level of recursion.
	counters []int
}

// Sort uses spare, which is as long as runs, as scratch space.
func (s *Sorter) Sort(runs, spare []Run) {
	if len(runs) > smallBucket {
		s.distribute(runs, spare)
	}
	// Every run is now within a small bucket of its place.
	for i, r := range runs {
		for ; i > 0 && runs[i-1].Value > r.Value; i-- {
			runs[i] = runs[i-1]
		}
		runs[i] = r
	}
}

// distribute orders runs into buckets that are small or hold a single value.
func (s *Sorter) distribute(runs, spare []Run) {
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, r := range runs {
		lowest, highest = min(lowest, key(r)), max(highest, key(r))
	}
	if lowest == highest {
		return
	}
	shift := max(0, bits.Len64(highest-lowest)-min(radixBits, bits.Len(uint(len(runs))))) & 63
	base := len(s.counters)
	buckets := int((highest-lowest)>>shift) + 1
	s.counters = slices.Grow(s.counters, buckets)[:base+buckets]
	next := s.counters[base:]
	clear(next)
	for i, r := range runs {
		spare[i] = r
		next[(key(r)-lowest)>>shift]++
	}
	start := 0
	for bucket, n := range next {
		next[bucket] = start
		start += n
	}
	for _, r := range spare[:len(runs)] {
		bucket := (key(r) - lowest) >> shift
		runs[next[bucket]] = r
		next[bucket]++
	}
	start = 0
	for _, end := range next {
		if end-start > smallBucket {
			s.distribute(runs[start:end], spare)
		}
		start = end
	}
	s.counters = s.counters[:base]
}

// key maps values to integers in the same order.
func key(r Run) uint64 {
	b := math.Float64bits(r.Value)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}
