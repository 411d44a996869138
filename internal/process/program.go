package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Program is the settings that say how to run a user's program. Whatever embeds it calls Place as it is decoded.
type Program struct {
	Command []Word              `json:"command" required:"true" min:"1" help:"The program and its arguments, as a list. No shell reads it."`
	Env     setting.Named[Word] `json:"env,omitempty" help:"Variables to add to the program's environment."`

	// Folder is where the program runs: that of the experiment file.
	Folder setting.File `json:",omitempty"`
}

// Place takes the folder from the node that holds the settings, and checks what their decoder must not see.
func (m *Program) Place(node config.Node) error {
	m.Folder = setting.File(node.Get("command").Folder())
	// The decoder's own errors would quote the values.
	if env := node.Get("env"); env.Given() && (!env.IsMap() || slices.ContainsFunc(env.Keys(), notVariable)) {
		return env.Errorf("env must map the names of variables to values; write NAME: value")
	}
	return nil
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

// A Command is all that it takes to start a program.
type Command struct {
	path, folder string
	args, env    []string
	named        []setting.File
	// stamps are those of the program's files, so that no process outlives an edit.
	stamps  []stamp
	maxLine int
	// silent is set if the program gives no answers, so that what it prints is for people.
	silent bool
}

// Resolve finds the program. It rests on the sources too, and may print lines of up to maxLine bytes.
func (m *Program) Resolve(sources []setting.File, maxLine int) (*Command, error) {
	path, err := m.find()
	if err != nil {
		return nil, setting.At("command", err)
	}
	for i, file := range sources {
		if info, err := os.Stat(string(file)); err == nil && info.IsDir() {
			return nil, setting.AtItem("files", i, errors.New("is not a plain file; list the files of a folder one by one, or give a version"))
		}
	}
	c := &Command{path: path, folder: string(m.Folder), named: m.namedFiles(), maxLine: maxLine}
	c.stamps = stampsOf(slices.Concat(sources, c.named))
	for _, word := range m.Command {
		c.args = append(c.args, string(word))
	}
	for _, v := range m.Env {
		c.env = append(c.env, v.Name+"="+string(v.Value))
	}
	return c, nil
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

// Files returns the plain files that the command's words named when it was resolved.
func (c *Command) Files() []setting.File { return c.named }

func (c *Command) String() string { return strings.Join(c.args, " ") }

func (c *Command) equal(other *Command) bool {
	return c.path == other.path && c.folder == other.folder && slices.Equal(c.args, other.args) && slices.Equal(c.env, other.env) &&
		slices.Equal(c.stamps, other.stamps) && c.maxLine == other.maxLine
}
