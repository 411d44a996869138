// Package outside holds what another process evaluates: a child program that speaks JSON lines,
// or a UM-Bridge server. Each is a kind of vector in a formula, and a kind of model built on that.
package outside

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Remote is the settings that all programs and servers have.
type Remote struct {
	Noisy    bool            `json:"noisy,omitempty" help:"The answer is random; the model gets a seed with each point."`
	Gradient bool            `json:"gradient,omitempty" help:"The model gives its gradient: a program after each log density, and a server at /Gradient."`
	Sources  []setting.File  `json:"files,omitempty" help:"All the files that define the model. Results are reused until one changes."`
	Version  string          `json:"version,omitempty" help:"Any text that names the model's state. Results are reused until it changes."`
	Timeout  setting.Timeout `json:"timeout" min:"0.001" max:"1e7" help:"The seconds to wait for one answer."`
	Seconds  float64         `json:"seconds" min:"0" max:"1e6" help:"About how long one point takes. From 0.001 on, points go one by one to all the jobs."`
}

// defaultTimeout lets an interpreter load its libraries, and tells of a hang while the user still watches.
const defaultTimeout = 60

// Files implements [forward.Reading].
func (r *Remote) Files() []setting.File { return r.Sources }

// Traits implements [forward.Described].
func (r *Remote) Traits() forward.Traits {
	return forward.Traits{Seconds: r.Seconds, Outside: true, Gradient: r.Gradient, Noisy: r.Noisy, Volatile: len(r.Sources) == 0 && r.Version == ""}
}

// An expectation is what a model must answer to each point.
type expectation struct {
	role role
	size int
	// name is that of the vector in a formula.
	name string
	// withGradient is set if each answer goes on with its gradient.
	withGradient bool
}

// A role is what an answer is taken for.
type role int

const (
	asVector role = iota
	asLogDensity
	asPredictedData
)

// wrongSize goes on from "..., but", for a model that gives so many numbers.
func (e expectation) wrongSize(given int) string {
	switch e.role {
	case asLogDensity:
		return "a log density is one number; give `data` and `noise` for a forward model"
	case asPredictedData:
		return fmt.Sprintf("`data` has %d numbers; give one for each output", e.size)
	default:
		return fmt.Sprintf("the formula takes %s to have %d; make them agree, or give it `size: %d`", e.name, e.size, given)
	}
}

// blame places an error at one of the model's settings.
func (e expectation) blame(key string, err error) error {
	if err = setting.At(key, err); e.role == asVector {
		return setting.At("outside", setting.At(e.name, err))
	}
	return err
}

// maxOutputs bounds the numbers in an answer to a request, and bytesPerNumber the room that each may take.
const maxOutputs, bytesPerNumber = 1_000_000, 64

// A batch is the points of one request. Those of a noisy model have a seed each.
type batch struct {
	Points []coordinates `json:"points"`
	Seeds  []int32       `json:"seeds"`
	// sensitivities is set if the points' gradients are wanted, and not their answers.
	sensitivities [][]float64
}

// An evaluator is one block's way to a model.
type evaluator interface {
	// evaluate returns the answer to each point, and whether the model had to start first.
	// Several goroutines may call it at once.
	evaluate(ctx context.Context, b batch) (answers [][]float64, started bool, err error)
	close()
}

// connector checks the settings. A fault of an evaluator is blamed on the setting with the given key.
func (r *Remote) connector(e expectation, key string, open func() evaluator) (formula.Connector, error) {
	for i, file := range r.Sources {
		if info, err := os.Stat(string(file)); err == nil && !info.Mode().IsRegular() {
			return nil, setting.AtItem("files", i, errors.New("is not a plain file; list the files of a folder one by one, or give a version"))
		}
	}
	if r.Gradient && r.Noisy {
		return nil, setting.Errorf("gradient", "a noisy model has no gradient that a sampler could use; leave out one of the two")
	}
	pace := &pace{declared: r.Seconds}
	return func(host forward.Host, replicates lanes.Replicates, purpose string, index int) formula.Connection {
		c := &connection{expectation: e, key: key, evaluator: open(), pace: pace, host: host, uniform: lanes.NewMat(1, 1)}
		for lane := 0; r.Noisy && lane < replicates.Count; lane++ {
			c.noise = append(c.noise, replicates.Lane(lane).Streams(purpose, index))
		}
		return c
	}, nil
}
