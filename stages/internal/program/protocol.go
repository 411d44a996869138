package program

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/process"
)

// An order is the line that begins a replicate.
type order struct {
	Seed        int             `json:"seed"`
	Starts      [][]float64     `json:"starts"`
	Evaluations int             `json:"evaluations,omitempty"`
	Iterations  int             `json:"iterations,omitempty"`
	BurnIn      *int            `json:"burn_in,omitempty"`
	Settings    process.Options `json:"settings"`
}

// A message is a line from the program: a request, or its draws.
type message struct {
	Evaluate points   `json:"evaluate"`
	Gradient bool     `json:"gradient"`
	Draws    []points `json:"draws"`
}

// points holds unconstrained coordinates.
type points [][]float64

var errShape = errors.New(`it has neither the shape {"evaluate": [[x1, x2], ...]} nor {"draws": [[[x1, x2], ...], ...]}, with a list of points for each chain`)

// UnmarshalJSON refuses a null, which the decoder would take for 0, and needs no reflection. The text is valid JSON.
func (p *points) UnmarshalJSON(text []byte) error {
	rest, isList := bytes.CutPrefix(text, []byte("["))
	if !isList {
		return errShape
	}
	coordinates := make([]float64, 0, bytes.Count(rest, []byte(","))+1)
	for *p = (points{}); ; {
		if rest = bytes.TrimLeft(rest, ", \t\r"); rest[0] == ']' {
			return nil
		}
		point, after, _ := bytes.Cut(rest[1:], []byte("]"))
		if rest[0] != '[' || bytes.IndexByte(point, '[') >= 0 {
			return errShape
		}
		first := len(coordinates)
		for number := range bytes.SplitSeq(point, []byte(",")) {
			x, err := strconv.ParseFloat(string(bytes.TrimSpace(number)), 64)
			if err != nil {
				return fmt.Errorf("%q is not a finite number", process.Excerpt(number))
			}
			coordinates = append(coordinates, x)
		}
		*p, rest = append(*p, coordinates[first:]), after
	}
}

// readMessage checks a line, whose points must have so many coordinates.
func readMessage(line []byte, dimension int) (m message, err error) {
	if err := json.Unmarshal(line, &m); err != nil {
		return m, unreadable(line, err)
	}
	if (m.Evaluate == nil) == (m.Draws == nil) {
		return m, errors.New(`it must have either "evaluate" or "draws"`)
	}
	if m.Draws == nil {
		return m, checkPoints(m.Evaluate, dimension)
	}
	if len(m.Draws) == 0 || len(m.Draws[0]) == 0 {
		return m, errors.New("it has no draws")
	}
	for i, chain := range m.Draws {
		if len(chain) != len(m.Draws[0]) {
			return m, fmt.Errorf("chain %d has %d draws and chain 1 has %d; make them equally long", i+1, len(chain), len(m.Draws[0]))
		}
		if err := checkPoints(chain, dimension); err != nil {
			return m, fmt.Errorf("in chain %d, %w", i+1, err)
		}
	}
	return m, nil
}

func checkPoints(all points, dimension int) error {
	for i, p := range all {
		if len(p) != dimension {
			return fmt.Errorf("point %d has the length %d, where the target has %d coordinates", i+1, len(p), dimension)
		}
	}
	return nil
}

// unreadable puts a decoder's error in the protocol's terms.
func unreadable(line []byte, err error) error {
	_, garbled := errors.AsType[*json.SyntaxError](err)
	_, misshapen := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case garbled && line[0] == '{' && (bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Inf"))):
		return errors.New("it has a number that is not finite")
	case garbled:
		return errors.New("it is not JSON; print all else to standard error")
	case misshapen:
		return errShape
	}
	return err
}

// An answer holds the log densities at the points of a request, and their gradients if it asked for those.
type answer struct {
	logDensities []float64
	gradients    [][]float64
}

func (a answer) appendTo(line []byte) []byte {
	line = appendNumbers(append(line, `{"log_density":`...), a.logDensities)
	if a.gradients != nil {
		line = append(line, `,"gradient":[`...)
		for i, gradient := range a.gradients {
			if i > 0 {
				line = append(line, ',')
			}
			line = appendNumbers(line, gradient)
		}
		line = append(line, ']')
	}
	return append(line, '}')
}

// appendNumbers writes a list, with null for what is not finite.
func appendNumbers(line []byte, numbers []float64) []byte {
	line = append(line, '[')
	for i, x := range numbers {
		if i > 0 {
			line = append(line, ',')
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			line = append(line, "null"...)
		} else {
			line = strconv.AppendFloat(line, x, 'g', -1, 64)
		}
	}
	return append(line, ']')
}
