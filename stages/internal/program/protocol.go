package program

import (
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
