package outside

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// A session evaluates one block's points on a server, with a request for each.
type session struct {
	*Served
	*Remote
	expected expectation
	server   server

	// The rest is what the server says of the model, or why it does not.
	meeting         sync.Once
	unmet           error
	name            string
	inputs, outputs []int
}

// A request is the body of any call.
type request struct {
	Name   string          `json:"name"`
	Input  []coordinates   `json:"input,omitempty"`
	Config process.Options `json:"config"`
	*derivative
}

// A reply is the body of any answer.
type reply struct {
	ProtocolVersion float64
	Models          []string
	Support         struct{ Evaluate, Gradient bool }
	InputSizes      []int
	OutputSizes     []int
	Output          [][]number
	Error           *struct{ Type, Message string }
	// gradient is the output of /Gradient, which is a single vector.
	gradient []number
}

func (*session) close() {}

func (s *session) evaluate(ctx context.Context, b batch) (values [][]float64, started bool, err error) {
	s.meeting.Do(func() { started, s.unmet = true, s.meet(ctx, len(b.Points[0])) })
	if s.unmet != nil {
		return nil, false, fmt.Errorf("%s %w", s.URL, s.unmet)
	}
	values = make([][]float64, len(b.Points))
	for i, point := range b.Points {
		r := s.request()
		if s.Noisy {
			r.Config[seedOption] = fmt.Append(nil, b.Seeds[i])
		}
		for _, size := range s.inputs {
			r.Input, point = append(r.Input, point[:size]), point[size:]
		}
		if b.sensitivities == nil {
			values[i], err = s.predict(ctx, r)
		} else {
			values[i], err = s.pullBack(ctx, r, b.sensitivities[i])
		}
		if err != nil {
			return nil, false, fmt.Errorf("%s %w\nit was sent: %s", s.URL, err, process.Excerpt(fmt.Append(nil, r.Input)))
		}
	}
	return values, started, nil
}

func (s *session) predict(ctx context.Context, r *request) ([]float64, error) {
	answer, err := s.call(ctx, "Evaluate", r)
	if err != nil {
		return nil, err
	}
	return s.used(answer.Output)
}

func (s *session) request() *request {
	r := &request{Name: s.name, Config: process.Options{}}
	maps.Copy(r.Config, s.Config)
	return r
}

func (s *session) call(ctx context.Context, endpoint string, r *request) (reply, error) {
	ctx, leave := s.server.queue.join(ctx, float64(s.Timeout))
	defer leave()
	return s.server.call(ctx, endpoint, r, maxReply+bytesPerNumber*max(total(s.outputs), total(s.inputs)))
}

// meet asks the server about the model, and holds that against the settings.
func (s *session) meet(ctx context.Context, parameters int) error {
	info, err := s.call(ctx, "Info", nil)
	if err != nil {
		return err
	}
	if math.Floor(info.ProtocolVersion) != 1 {
		return fmt.Errorf("speaks version %g of the UM-Bridge protocol, and the runner version 1", info.ProtocolVersion)
	}
	if s.name, err = s.choose(info.Models); err != nil {
		return err
	}
	var answers [3]reply
	for i, endpoint := range []string{"ModelInfo", "InputSizes", "OutputSizes"} {
		if answers[i], err = s.call(ctx, endpoint, s.request()); err != nil {
			return err
		}
	}
	if !answers[0].Support.Evaluate {
		return fmt.Errorf("cannot evaluate the model %q", s.name)
	}
	if s.Gradient && !answers[0].Support.Gradient {
		return fmt.Errorf("gives no gradient of the model %q; leave out `gradient`", s.name)
	}
	return s.adopt(answers[1].InputSizes, answers[2].OutputSizes, parameters)
}

func (s *session) choose(models []string) (string, error) {
	for i, name := range models {
		if name == s.Name || s.Name == "" && len(models) == 1 {
			return name, nil
		}
		models[i] = process.Excerpt([]byte(name))
	}
	switch {
	case len(models) == 0:
		return "", errors.New("has no models")
	case s.Name == "":
		return "", fmt.Errorf("has the models %s; choose one with `name`", strings.Join(models, ", "))
	default:
		return "", fmt.Errorf("has no model %q; %s", s.Name, spelling.Hint(s.Name, models))
	}
}

// adopt takes on the sizes of the model's vectors, if they fit the settings.
func (s *session) adopt(inputs, outputs []int, parameters int) error {
	absurd := func(size int) bool { return size < 0 || size > maxOutputs }
	if slices.ContainsFunc(slices.Concat(inputs, outputs), absurd) || total(outputs) > maxOutputs {
		return fmt.Errorf("declares a size below 0, or more than %d numbers", maxOutputs)
	}
	if s.Output > len(outputs) {
		return fmt.Errorf("gives outputs of the sizes %v, so `output` cannot be %d", outputs, s.Output)
	}
	switch used := total(chosen(outputs, s.Output)); {
	case total(inputs) != parameters && s.expected.role == asVector:
		return fmt.Errorf("takes inputs of the sizes %v, but `input` has %d numbers; give %d", inputs, parameters, total(inputs))
	case total(inputs) != parameters:
		return fmt.Errorf("takes inputs of the sizes %v, but `parameters` has %d numbers; give %d, as in theta: {size: %[3]d}", inputs, parameters, total(inputs))
	case used != s.expected.size:
		return fmt.Errorf("gives outputs of the sizes %v, but %s, or choose an `output`", outputs, s.expected.wrongSize(used))
	}
	s.inputs, s.outputs = inputs, outputs
	return nil
}

// used returns the chosen outputs, end to end.
func (s *session) used(output [][]number) (values []float64, err error) {
	if !slices.EqualFunc(output, s.outputs, func(vector []number, size int) bool { return len(vector) == size }) {
		return nil, fmt.Errorf("answered %s, which does not have the sizes %v that it declared", process.Excerpt(fmt.Append(nil, output)), s.outputs)
	}
	for _, x := range slices.Concat(chosen(output, s.Output)...) {
		values = append(values, float64(x))
	}
	return values, nil
}

// chosen returns the nth of the vectors, from 1, or all of them if n is 0.
func chosen[T any](vectors []T, n int) []T {
	if n == 0 {
		return vectors
	}
	return vectors[n-1 : n]
}

func total(sizes []int) (sum int) {
	for _, size := range sizes {
		sum += size
	}
	return sum
}
