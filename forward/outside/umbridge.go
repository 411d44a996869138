package outside

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

func init() {
	forward.Register("umbridge", "A model on a UM-Bridge server: a log density, or a forward model with data and Gaussian noise.",
		func() forward.Model { return &UMBridge{Common: Common{Timeout: defaultTimeout, Seconds: 1e-3}} })
}

// UMBridge is a model on a server that speaks version 1 of the UM-Bridge protocol.
type UMBridge struct {
	URL         URL             `json:"url" required:"true" help:"The server, such as http://localhost:4242."`
	Credentials string          `json:"credentials,omitempty" help:"The name of an environment variable that holds user:password, or a bearer token."`
	Name        string          `json:"name,omitempty" help:"The model's name on the server, if that has several."`
	Config      process.Options `json:"config,omitempty" help:"Options that are sent to the model with each request."`
	Output      int             `json:"output,omitempty" min:"1" help:"Which of the model's output vectors to use; all, end to end, if left out."`
	Likelihood
	Common
}

// Files implements [forward.Reading].
func (m *UMBridge) Files() []setting.File {
	if m.Data.File == "" {
		return m.Sources
	}
	return append(slices.Clip(m.Sources), m.Data.File)
}

// Target implements [forward.Model]. It does not call the server yet.
func (m *UMBridge) Target() (forward.Target, error) {
	if _, taken := m.Config[seedOption]; taken && m.Noisy {
		return nil, setting.At("config", setting.Errorf(seedOption, "is set for each point of a noisy model; leave it out"))
	}
	server, err := m.server()
	if err != nil {
		return nil, err
	}
	errs, err := m.gaussian()
	if err != nil {
		return nil, err
	}
	return m.target("url", func() evaluator { return &session{UMBridge: m, server: server, gaussian: errs} })
}

// seedOption is the key of config that carries a noisy model's seed.
const seedOption = "seed"

// maxOutputs bounds the numbers in a model's outputs, and with that a reply.
const maxOutputs = 1_000_000

// A session evaluates one block's points, one request after another.
type session struct {
	*UMBridge
	server server
	// gaussian is nil if the model's output is the log density.
	gaussian *gaussian
	// The rest is what the server says of the model.
	name            string
	inputs, outputs []int
}

// A request is the body of any call.
type request struct {
	Name   string          `json:"name"`
	Input  []coordinates   `json:"input,omitempty"`
	Config process.Options `json:"config"`
}

// A reply is the body of any answer.
type reply struct {
	ProtocolVersion float64
	Models          []string
	Support         struct{ Evaluate bool }
	InputSizes      []int
	OutputSizes     []int
	Output          [][]number
	Error           *struct{ Type, Message string }
}

func (*session) Close() error { return nil }

func (s *session) evaluate(ctx context.Context, b batch) ([]float64, error) {
	if s.outputs == nil {
		if err := s.meet(ctx, len(b.Points[0])); err != nil {
			return nil, fmt.Errorf("%s %w", s.URL, err)
		}
	}
	values := make([]float64, len(b.Points))
	for i, point := range b.Points {
		r := s.request()
		if s.Noisy {
			r.Config[seedOption] = fmt.Append(nil, b.Seeds[i])
		}
		for _, size := range s.inputs {
			r.Input, point = append(r.Input, point[:size]), point[size:]
		}
		answer, err := s.call(ctx, "Evaluate", r)
		if err == nil {
			values[i], err = s.logDensity(answer.Output)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %w\nit was sent: %s", s.URL, err, process.Excerpt(fmt.Append(nil, r.Input)))
		}
	}
	return values, nil
}

func (s *session) request() *request {
	r := &request{Name: s.name, Config: process.Options{}}
	maps.Copy(r.Config, s.Config)
	return r
}

func (s *session) call(ctx context.Context, endpoint string, r *request) (reply, error) {
	ctx, leave := s.server.queue.join(ctx, s.Timeout)
	defer leave()
	const bytesPerNumber = 64
	return s.server.call(ctx, endpoint, r, maxReply+bytesPerNumber*total(s.outputs))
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
	case total(inputs) != parameters:
		return fmt.Errorf("takes inputs of the sizes %v, but `parameters` has %d numbers; give %d, as in theta: {size: %[3]d}", inputs, parameters, total(inputs))
	case s.gaussian == nil && used != 1:
		return fmt.Errorf("gives outputs of the sizes %v, but a log density is one number; give `data` and `noise` for a forward model, or choose an `output`", outputs)
	case s.gaussian != nil && used != len(s.gaussian.data):
		return fmt.Errorf("gives outputs of the sizes %v, but `data` has %d numbers; give one for each output, or choose an `output`", outputs, len(s.gaussian.data))
	}
	s.inputs, s.outputs = inputs, outputs
	return nil
}

func (s *session) logDensity(output [][]number) (float64, error) {
	if !slices.EqualFunc(output, s.outputs, func(vector []number, size int) bool { return len(vector) == size }) {
		return 0, fmt.Errorf("answered %s, which does not have the sizes %v that it declared", process.Excerpt(fmt.Append(nil, output)), s.outputs)
	}
	used := slices.Concat(chosen(output, s.Output)...)
	if s.gaussian == nil {
		return float64(used[0]), nil
	}
	return s.gaussian.logLikelihood(used), nil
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
