package outside

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	defaults := Remote{Timeout: defaultTimeout, Seconds: 5e-6}
	forward.Register("program", "A density that a program of yours computes, over JSON lines.",
		func() forward.Model { return &Program{Common: Common{Remote: defaults}} })
	setting.Register("program", "A vector that a program of yours computes, over JSON lines.",
		func() formula.Predictor { return &ProgramVector{Remote: defaults} })
}

// Program is a child process that answers each line of points with a line of log densities.
type Program struct {
	Child
	Common
}

// DecodeConfig implements config.Decoder.
func (m *Program) DecodeConfig(node config.Node, values config.Values) error {
	if err := m.Place(node); err != nil {
		return err
	}
	type plain Program
	return node.Decode((*plain)(m), values)
}

// Target implements [forward.Model].
func (m *Program) Target() (forward.Target, error) {
	connect, err := m.prepare(&m.Remote, expectation{role: asLogDensity, size: 1, withGradient: m.Gradient})
	if err != nil {
		return nil, err
	}
	return m.target(connect, nil)
}

// ProgramVector is a child process that answers each line of points with a line of vectors.
type ProgramVector struct {
	Child
	formula.Declaration
	Remote
}

// DecodeConfig implements config.Decoder.
func (m *ProgramVector) DecodeConfig(node config.Node, values config.Values) error {
	if err := m.Place(node); err != nil {
		return err
	}
	type plain ProgramVector
	return node.Decode((*plain)(m), values)
}

// Prepare implements [formula.Predictor].
func (m *ProgramVector) Prepare(name string, size int) (formula.Connector, error) {
	if m.Gradient {
		return nil, setting.Errorf("gradient", "a program can give only the gradient of a log density; leave this out, or serve the model through UM-Bridge")
	}
	return m.prepare(&m.Remote, expectation{role: asVector, size: size, name: name})
}

// Child is the settings that start a model's program.
type Child struct {
	process.Program

	commandFiles []setting.File
}

// CommandFiles implements [forward.Commanded]. They are those that were there when the target was built.
func (m *Child) CommandFiles() []setting.File { return m.commandFiles }

func (m *Child) prepare(r *Remote, e expectation) (formula.Connector, error) {
	longest := maxReply
	if e.role == asVector || e.withGradient {
		longest += bytesPerNumber * maxOutputs
	}
	command, err := m.Resolve(r.Sources, longest)
	if err != nil {
		return nil, err
	}
	m.commandFiles = command.Files()
	return r.connector(e, "command", func() evaluator { return &children{r, e, command, command.Use()} })
}

// children asks whichever of a command's processes is idle.
type children struct {
	*Remote
	expectation
	command *process.Command
	done    func()
}

func (c *children) close() { c.done() }

func (c *children) evaluate(ctx context.Context, b batch) (answers [][]float64, started bool, err error) {
	var content any = b.Points
	if c.Noisy {
		content = b
	}
	request, err := json.Marshal(content)
	if err != nil {
		return nil, false, err
	}
	p, err := c.command.Take()
	if err != nil {
		return nil, false, err
	}
	started = p.Fresh()
	line, err := p.Ask(ctx, request, float64(c.Timeout))
	if err == nil && c.withGradient {
		answers, err = readWithGradients(line, len(b.Points), len(b.Points[0]))
	} else if err == nil {
		answers, err = c.read(line, len(b.Points))
	}
	if err != nil {
		return nil, false, p.Fail(err, request)
	}
	p.Return()
	return answers, started, nil
}

func (c *children) read(line []byte, count int) ([][]float64, error) {
	if c.role == asLogDensity {
		values, err := readList(line, count)
		if err != nil {
			return nil, fmt.Errorf("answered %q, but %w; print one number for each point, and all else to standard error", process.Excerpt(line), err)
		}
		return slices.Collect(slices.Chunk(values, 1)), nil
	}
	vectors, err := readVectors(line, count, c.size)
	if err != nil {
		return nil, fmt.Errorf("answered %q, but %w; print a list with a list of numbers for each point, and all else to standard error", process.Excerpt(line), err)
	}
	for _, vector := range vectors {
		if len(vector) != c.size {
			return nil, fmt.Errorf("answered a point with %d numbers, but %s", len(vector), c.wrongSize(len(vector)))
		}
	}
	return vectors, nil
}
