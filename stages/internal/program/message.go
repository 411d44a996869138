package program

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/process"
)

// A message is a line from the program: a request, or its draws.
type message struct {
	Evaluate points   `json:"evaluate"`
	Gradient bool     `json:"gradient"`
	Draws    []points `json:"draws"`
}

// points holds unconstrained coordinates.
type points [][]float64

var errShape = errors.New(`it has neither the shape {"evaluate": [[x1, x2], ...]} nor {"draws": [[[x1, x2], ...], ...]}, with a list of points for each chain`)

// readMessage reads a line, whose points must have so many coordinates. The JSON decoder gets all but
// the one list, for which it would take most of the time of an exchange, and would read null as 0.
func readMessage(line []byte, dimension int) (m message, err error) {
	first, end := bytes.IndexByte(line, '['), bytes.LastIndexByte(line, ']')+1
	if first < 0 || end < first {
		first, end = len(line), len(line)
	}
	r := listReader{rest: line[first:end], dimension: dimension}
	if first < end {
		line = slices.Concat(line[:first], []byte("[]"), line[end:])
	}
	if err := json.Unmarshal(line, &m); !json.Valid(line) {
		return m, errors.New("it is not JSON; print all else to standard error")
	} else if err != nil {
		return m, errShape
	}
	switch {
	case (m.Evaluate == nil) == (m.Draws == nil):
		return m, errors.New(`it must have either "evaluate" or "draws"`)
	case m.Draws == nil:
		m.Evaluate, err = r.points()
	default:
		m.Draws, err = r.chains()
	}
	if err == nil && len(r.rest) > 0 {
		err = errShape
	}
	return m, err
}

// A listReader reads nested lists of numbers.
type listReader struct {
	rest      []byte
	dimension int
}

// skip passes the next mark, if it is this one.
func (r *listReader) skip(mark byte) bool {
	if r.rest = bytes.TrimSpace(r.rest); len(r.rest) == 0 || r.rest[0] != mark {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

// list calls item for each entry of the next list.
func (r *listReader) list(item func() error) error {
	if !r.skip('[') {
		return errShape
	}
	for first := true; !r.skip(']'); first = false {
		if !first && !r.skip(',') {
			return errShape
		}
		if err := item(); err != nil {
			return err
		}
	}
	return nil
}

func (r *listReader) number() (float64, error) {
	end := slices.IndexFunc(r.rest, func(mark byte) bool { return mark == ',' || mark == ']' || mark == '[' })
	if end < 0 || r.rest[end] == '[' {
		return 0, errShape
	}
	text := bytes.TrimSpace(r.rest[:end])
	x, err := strconv.ParseFloat(string(text), 64)
	if r.rest = r.rest[end:]; err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a finite number", process.Excerpt(text))
	}
	return x, nil
}

func (r *listReader) points() (all points, err error) {
	err = r.list(func() error {
		point := make([]float64, 0, r.dimension)
		err := r.list(func() error {
			x, err := r.number()
			point = append(point, x)
			return err
		})
		if all = append(all, point); err == nil && len(point) != r.dimension {
			return fmt.Errorf("point %d has the length %d, where the target has %d coordinates", len(all), len(point), r.dimension)
		}
		return err
	})
	return all, err
}

func (r *listReader) chains() (all []points, err error) {
	err = r.list(func() error {
		draws, err := r.points()
		switch all = append(all, draws); {
		case err != nil:
			return fmt.Errorf("in chain %d, %w", len(all), err)
		case len(draws) != len(all[0]):
			return fmt.Errorf("chain %d has %d draws and chain 1 has %d; make them equally long", len(all), len(draws), len(all[0]))
		}
		return nil
	})
	if err == nil && (len(all) == 0 || len(all[0]) == 0) {
		err = errors.New("it has no draws")
	}
	return all, err
}
