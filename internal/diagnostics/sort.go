package diagnostics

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

// A sorter sorts draws by value with a most-significant-digit radix sort,
// several times faster than a comparison sort.
type sorter struct {
	// counters is a stack with one pass's bucket counters for each level of recursion.
	counters []int
}

// sort uses spare, which is as long as draws, as scratch space.
func (s *sorter) sort(draws, spare []draw) {
	if len(draws) > smallBucket {
		s.distribute(draws, spare)
	}
	// Every draw is now within a small bucket of its place.
	for i, d := range draws {
		for ; i > 0 && draws[i-1].value > d.value; i-- {
			draws[i] = draws[i-1]
		}
		draws[i] = d
	}
}

// distribute orders draws into buckets that are small or hold a single value.
func (s *sorter) distribute(draws, spare []draw) {
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, d := range draws {
		lowest, highest = min(lowest, key(d)), max(highest, key(d))
	}
	if lowest == highest {
		return
	}
	shift := max(0, bits.Len64(highest-lowest)-min(radixBits, bits.Len(uint(len(draws))))) & 63
	base := len(s.counters)
	buckets := int((highest-lowest)>>shift) + 1
	s.counters = slices.Grow(s.counters, buckets)[:base+buckets]
	next := s.counters[base:]
	clear(next)
	for i, d := range draws {
		spare[i] = d
		next[(key(d)-lowest)>>shift]++
	}
	start := 0
	for bucket, n := range next {
		next[bucket] = start
		start += n
	}
	for _, d := range spare[:len(draws)] {
		bucket := (key(d) - lowest) >> shift
		draws[next[bucket]] = d
		next[bucket]++
	}
	start = 0
	for _, end := range next {
		if end-start > smallBucket {
			s.distribute(draws[start:end], spare)
		}
		start = end
	}
	s.counters = s.counters[:base]
}

// key maps values to integers in the same order.
func key(d draw) uint64 {
	b := math.Float64bits(d.value)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}
