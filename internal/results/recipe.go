package results

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/redact"
)

// A Recipe is an experiment as the user gave it.
type Recipe struct {
	// Reference is the file or the built-in that the command named.
	Reference string `json:"reference"`
	Text      string `json:"text"`
	// Overrides are the arguments of --set, in order.
	Overrides []string `json:"overrides,omitempty"`
}

// A DataFile is a file that the run read.
type DataFile struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// redacted has stars for credentials and for what is given to env. The values
// of env are also looked for elsewhere, since an alias can bring them from there.
func (r Recipe) redacted(env []string) Recipe {
	// A shorter value is no key, and would be found in many other places.
	const shortestSecret = 8
	// Without a command, env can only be a name of the user's, such as a parameter's.
	hasCommand := strings.Contains(r.Text+strings.Join(r.Overrides, " "), "command")
	hide := func(text string) string {
		if hasCommand {
			text = redact.EnvInFile(text)
		}
		for _, value := range env {
			if len(value) >= shortestSecret {
				text = strings.ReplaceAll(text, value, strings.Repeat("*", len(value)))
			}
		}
		return redact.Credentials(text)
	}
	r.Text, r.Overrides = hide(r.Text), slices.Clone(r.Overrides)
	for i, override := range r.Overrides {
		r.Overrides[i] = hide(override)
	}
	return r
}

// Env lists the variables that the stages give to programs, each once, and those of their values that it has.
func (e Experiment) Env() (names, values []string) {
	add := func(list *[]string, quoted []byte) {
		var text string
		if json.Unmarshal(quoted, &text) == nil && text != "" && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for _, s := range e.Stages {
		for _, list := range envList.FindAll(s.Settings, -1) {
			for _, entry := range envVariable.FindAllSubmatch(list, -1) {
				add(&names, entry[1])
				add(&values, entry[2])
			}
		}
	}
	return names, values
}
