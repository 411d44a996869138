package outside

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	forward.Register("program", "A density that a program of yours computes, over JSON lines.",
		func() forward.Model { return &Program{Common: Common{Timeout: defaultTimeout, Seconds: 5e-6}} })
}

// Program is a child process that answers each line of points with a line of log densities.
type Program struct {
	Command []Word              `json:"command" required:"true" min:"1" help:"The program and its arguments, as a list. No shell reads it."`
	Env     setting.Named[Word] `json:"env,omitempty" help:"Variables to add to the program's environment."`
	Common

	// Folder is where the program runs: that of the experiment file.
	Folder setting.File `json:",omitempty"`

	commandFiles []setting.File
}

// DecodeConfig implements config.Decoder.
func (m *Program) DecodeConfig(node config.Node, values config.Values) error {
	m.Folder = setting.File(node.Get("command").Folder())
	// The decoder's own errors would quote the values.
	if env := node.Get("env"); env.Given() && (!env.IsMap() || slices.ContainsFunc(env.Keys(), notVariable)) {
		return env.Errorf("env must map the names of variables to values; write NAME: value")
	}
	type plain Program
	return node.Decode((*plain)(m), values)
}

func notVariable(name string) bool { return name == "" || strings.ContainsAny(name, "=:") }

// A Word is text for a program. The bare name of one of the case's values stands for that value.
type Word string

// DecodeConfig implements config.Decoder.
func (w *Word) DecodeConfig(node config.Node, values config.Values) error {
	if value := values.Lookup(node.Text()); value != nil && !node.IsQuoted() {
		*w = Word(value.String())
		return nil
	}
	return node.Decode((*string)(w), values)
}

// Target implements [forward.Model].
func (m *Program) Target() (forward.Target, error) {
	path, err := m.find()
	if err != nil {
		return nil, setting.At("command", err)
	}
	m.commandFiles = m.findCommandFiles()
	c := &command{path: path, folder: string(m.Folder), stamps: m.stamps()}
	for _, word := range m.Command {
		c.args = append(c.args, string(word))
	}
	for _, v := range m.Env {
		c.env = append(c.env, v.Name+"="+string(v.Value))
	}
	return m.target("command", func() evaluator { return &child{Common: &m.Common, command: c} })
}

// find looks for the program as a shell in the experiment's folder would.
func (m *Program) find() (string, error) {
	name := string(m.Command[0])
	beside, sought := filepath.Join(string(m.Folder), name), name
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		sought = beside
	}
	path, err := exec.LookPath(sought)
	if err == nil {
		return path, nil
	}
	advice := "give a program on the PATH, or an executable's path from the experiment file; a script may need its interpreter, as in [python3, model.py]"
	if words := strings.Fields(name); len(words) > 1 {
		advice = "no shell splits the command, so write it as a list: [" + strings.Join(words, ", ") + "]"
	} else if _, err := exec.LookPath(beside); err == nil {
		advice = "write ./" + name + " for the one beside the experiment file"
	}
	return "", fmt.Errorf("cannot run %q: %w; %s", name, errors.Unwrap(err), advice)
}

// A child holds a process from a block's first batch until the block is closed.
type child struct {
	*Common
	command *command
	process *process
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
		if c.process, err = idle.take(c.command); errors.Is(err, syscall.ENOEXEC) || errors.Is(err, syscall.ENOENT) {
			return nil, fmt.Errorf("cannot start %v: %w; a script needs a #! line that names an installed interpreter", c.command, err)
		} else if err != nil {
			return nil, fmt.Errorf("cannot start %v: %w", c.command, err)
		}
	}
	values, err := c.exchange(ctx, request, len(b.Points))
	if err != nil {
		c.process.kill()
		err = fmt.Errorf("%v %w\nit was sent: %s%s", c.command, err, excerpt(request), c.process.stderr.report())
		c.process = nil
	}
	return values, err
}

func (c *child) Close() error {
	if c.process != nil {
		idle.put(c.process)
		c.process = nil
	}
	return nil
}

func (c *child) exchange(ctx context.Context, request []byte, count int) ([]float64, error) {
	ctx, cancel := c.patience(ctx)
	defer cancel()
	line, err := c.process.ask(ctx, request)
	if _, late := errors.AsType[overdue](err); late {
		return nil, fmt.Errorf("%w, and see that it ends each answer with a newline and flushes it", err)
	} else if err != nil {
		return nil, err
	}
	values, err := readList(line, count)
	if err != nil {
		return nil, fmt.Errorf("answered %q, but %w; print one number for each point, and all else to standard error", excerpt(line), err)
	}
	return values, nil
}
