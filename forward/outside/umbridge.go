package outside

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	defaults := Remote{Timeout: defaultTimeout, Seconds: declaredSlow}
	forward.Register("umbridge", "A model on a UM-Bridge server: a log density, or a forward model with data and Gaussian noise.",
		func() forward.Model { return &UMBridge{Common: Common{Remote: defaults}} })
	setting.Register("umbridge", "A vector that a model on a UM-Bridge server computes.",
		func() formula.Predictor { return &UMBridgeVector{Remote: defaults} })
}

// UMBridge is a model on a server that gives a log density, or predicts data.
type UMBridge struct {
	Served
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
	seen, err := m.observations()
	if err != nil {
		return nil, err
	}
	e := expectation{role: asLogDensity, size: 1}
	if seen != nil {
		e = expectation{role: asPredictedData, size: len(seen.data)}
	}
	connect, err := m.prepare(&m.Remote, e)
	if err != nil {
		return nil, err
	}
	return m.target(connect, seen)
}

// UMBridgeVector is a model on a server that gives a formula a vector.
type UMBridgeVector struct {
	Served
	formula.Declaration
	Remote
}

// Prepare implements [formula.Predictor].
func (m *UMBridgeVector) Prepare(name string, size int) (formula.Connector, error) {
	return m.prepare(&m.Remote, expectation{role: asVector, size: size, name: name})
}

// Served is the settings that reach a model on a server that speaks version 1 of the UM-Bridge protocol.
type Served struct {
	URL         URL             `json:"url" required:"true" help:"The server, such as http://localhost:4242."`
	Credentials string          `json:"credentials,omitempty" help:"The name of an environment variable that holds user:password, or a bearer token."`
	Name        string          `json:"name,omitempty" help:"The model's name on the server, if that has several."`
	Config      process.Options `json:"config,omitempty" help:"Options that are sent to the model with each request."`
	Output      int             `json:"output,omitempty" min:"1" help:"Which of the model's output vectors to use; all, end to end, if left out."`
}

// seedOption is the key of config that carries a noisy model's seed.
const seedOption = "seed"

func (m *Served) prepare(r *Remote, e expectation) (formula.Connector, error) {
	if _, taken := m.Config[seedOption]; taken && r.Noisy {
		return nil, setting.At("config", setting.Errorf(seedOption, "is set for each point of a noisy model; leave it out"))
	}
	server, err := m.server()
	if err != nil {
		return nil, err
	}
	return r.connector(e, "url", func() evaluator { return &session{Served: m, Remote: r, expected: e, server: server} })
}
