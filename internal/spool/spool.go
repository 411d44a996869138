// Package spool transposes more numbers than fit in memory. Many series are
// written side by side, a step at a time, and read back one series at a time.
package spool

import (
	"fmt"
	"io"

	"github.com/roadrunner/roadrunner/state"
)

const (
	// pageValues is how many numbers are held in memory: 8 MB.
	pageValues = 1 << 20
	// minPageSteps keeps the reads of one series from becoming tiny.
	minPageSteps = 16
)

// A File takes a spool's full pages.
type File interface {
	io.Writer
	io.ReaderAt
}

// A Spool holds series of equal length. Full pages go to a file, and the last stays in memory.
type Spool struct {
	file File
	// page holds pageSteps steps of the first series, then of the second, and so on.
	page      []float64
	pageSteps int
	// steps counts the whole steps so far, and next is the series that Write fills next.
	steps, next int
	series      int
}

// New returns an empty spool for so many series, of about so many steps.
func New(series, steps int, file File) *Spool {
	// An odd stride spreads the series over the sets of the processor's cache.
	pageSteps := min(max(pageValues/series, minPageSteps), steps) | 1
	return &Spool{file: file, page: make([]float64, series*pageSteps), pageSteps: pageSteps, series: series}
}

// Reset empties the spool. Its file must be emptied too.
func (s *Spool) Reset() { s.steps, s.next = 0, 0 }

// Steps is the number of steps that every series has.
func (s *Spool) Steps() int { return s.steps }

// Full reports whether the next Write sends a page to the file.
func (s *Spool) Full() bool { return s.next == 0 && s.steps > 0 && s.steps%s.pageSteps == 0 }

// Write appends one value to each of the next series. After the last series
// comes the first again, in a later call.
func (s *Spool) Write(values []float64) error {
	offset := s.steps % s.pageSteps
	if offset == 0 && s.Full() {
		if _, err := s.file.Write(state.Bytes(s.page)); err != nil {
			return fmt.Errorf("spooling to disk: %w", err)
		}
	}
	for i, x := range values {
		s.page[(s.next+i)*s.pageSteps+offset] = x
	}
	if s.next += len(values); s.next == s.series {
		s.steps, s.next = s.steps+1, 0
	}
	return nil
}

// Read fills dst with one series from the step first on. Call it between steps.
func (s *Spool) Read(dst []float64, series, first int) error {
	for len(dst) > 0 {
		page, offset := first/s.pageSteps, first%s.pageSteps
		part, start := dst[:min(len(dst), s.pageSteps-offset)], series*s.pageSteps+offset
		if page == (s.steps-1)/s.pageSteps {
			copy(part, s.page[start:])
		} else if _, err := s.file.ReadAt(state.Bytes(part), int64(page*len(s.page)+start)*8); err != nil {
			return fmt.Errorf("reading the spool: %w", err)
		}
		dst, first = dst[len(part):], first+len(part)
	}
	return nil
}

// Code implements [state.Value] for all that is not in the file. Call it between steps.
func (s *Spool) Code(c *state.Coder) {
	if c.Ints(&s.steps, &s.pageSteps); len(s.page) != s.series*s.pageSteps {
		s.page = make([]float64, s.series*s.pageSteps)
	}
	for series := 0; s.steps > 0 && series < s.series; series++ {
		c.Array(s.page[series*s.pageSteps:][:1+(s.steps-1)%s.pageSteps])
	}
}
