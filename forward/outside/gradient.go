package outside

import (
	"context"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/lanes"
)

// Pullback implements [formula.Connection]. A program has given its gradients with the log densities, and a server is asked now.
func (c *connection) Pullback(points, sensitivities [][]float64) (adjoints [][]float64, err error) {
	if !c.withGradient {
		return c.answer(points, sensitivities)
	}
	adjoints = make([][]float64, len(points))
	for lane, point := range points {
		if point != nil {
			adjoints[lane] = make([]float64, len(point))
			lanes.Affine(adjoints[lane], c.last[lane][1:], sensitivities[lane][0], 0)
		}
	}
	return adjoints, nil
}

// readWithGradients reads a program's list for each point: the log density, and then a slope for each parameter.
func readWithGradients(line []byte, count, parameters int) ([][]float64, error) {
	answers, err := readVectors(line, count, 1+parameters)
	if i := slices.IndexFunc(answers, func(answer []float64) bool { return len(answer) != 1+parameters }); i >= 0 {
		err = fmt.Errorf("a point has %d numbers, not %d", len(answers[i]), 1+parameters)
	}
	if err != nil {
		return nil, fmt.Errorf("answered %q, but %w; with `gradient: true`, print for each point a list of its log density and then its gradient", process.Excerpt(line), err)
	}
	return answers, nil
}

// A derivative is what a call of /Gradient adds to a request. The vectors count from 0.
type derivative struct {
	Output      int         `json:"outWrt"`
	Input       int         `json:"inWrt"`
	Sensitivity coordinates `json:"sens"`
}

// pullBack returns the gradient, by all the inputs, of the chosen outputs times the sensitivity.
// The protocol takes a call for each pair of an output and an input.
func (s *session) pullBack(ctx context.Context, r *request, sensitivity []float64) ([]float64, error) {
	sum := lanes.NewVec(total(s.inputs), 0)
	for i, size := range chosen(s.outputs, s.Output) {
		rest := sum
		for input, length := range s.inputs {
			r.derivative = &derivative{i + max(s.Output-1, 0), input, sensitivity[:size]}
			answer, err := s.call(ctx, "Gradient", r)
			if err != nil {
				return nil, err
			}
			if len(answer.gradient) != length {
				return nil, fmt.Errorf("answered /Gradient with %d numbers for an input of %d", len(answer.gradient), length)
			}
			for j, slope := range answer.gradient {
				rest[j] += float64(slope)
			}
			rest = rest[length:]
		}
		sensitivity = sensitivity[size:]
	}
	return sum, nil
}
