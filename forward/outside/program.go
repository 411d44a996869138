package outside

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	forward.Register("program", "A density that a program of yours computes, over JSON lines.",
		func() forward.Model { return &Program{Common: Common{Timeout: defaultTimeout, Seconds: 5e-6}} })
}

// Program is a child process that answers each line of points with a line of log densities.
type Program struct {
	process.Program
	Common

	commandFiles []setting.File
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
	c, err := m.Resolve(m.Sources, maxReply)
	if err != nil {
		return nil, err
	}
	m.commandFiles = c.Files()
	return m.target("command", func() evaluator { return &child{Common: &m.Common, command: c} })
}

// CommandFiles implements [forward.Commanded]. They are those that were there when the target was built.
func (m *Program) CommandFiles() []setting.File { return m.commandFiles }

// A child holds a process from a block's first batch until the block is closed.
type child struct {
	*Common
	command *process.Command
	process *process.Process
}

func (c *child) evaluate(ctx context.Context, b batch) ([]float64, error) {
	var content any = b.Points
	if c.Noisy {
		content = b
	}
	request, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	if c.process == nil {
		if c.process, err = c.command.Take(); err != nil {
			return nil, err
		}
	}
	values, err := c.exchange(ctx, request, len(b.Points))
	if err != nil {
		err, c.process = c.process.Fail(err, request), nil
	}
	return values, err
}

func (c *child) Close() error {
	if c.process != nil {
		c.process.Return()
		c.process = nil
	}
	return nil
}

func (c *child) exchange(ctx context.Context, request []byte, count int) ([]float64, error) {
	line, err := c.process.Ask(ctx, request, c.Timeout)
	if err != nil {
		return nil, err
	}
	values, err := readList(line, count)
	if err != nil {
		return nil, fmt.Errorf("answered %q, but %w; print one number for each point, and all else to standard error", process.Excerpt(line), err)
	}
	return values, nil
}
