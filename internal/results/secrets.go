package results

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// The values in a program's env may be keys, and manifests and reports get sent around.
// So they are null there, and only SecretsFile has them.

// SecretsFile holds the whole settings of the stages that have secrets, by stage.
const SecretsFile = CacheDir + "/runner.secrets"

const (
	jsonString = `"(?:[^"\\]|\\.)*"`
	envEntry   = `\{\s*"name":\s*(` + jsonString + `),\s*"value":\s*(null|` + jsonString + `)\s*\}`
)

var (
	envList     = regexp.MustCompile(`"env":\s*\[(?:\s*` + envEntry + `,?)+`)
	envVariable = regexp.MustCompile(envEntry)
)

// setEnv gives each variable of each env in the settings the JSON value for its JSON name.
func setEnv(settings json.RawMessage, value func(name []byte) []byte) json.RawMessage {
	return envList.ReplaceAllFunc(settings, func(list []byte) []byte {
		return envVariable.ReplaceAllFunc(list, func(entry []byte) []byte {
			name := envVariable.FindSubmatch(entry)[1]
			return fmt.Appendf(nil, `{"name":%s,"value":%s}`, name, value(name))
		})
	})
}

// Withhold takes the secrets out of the stages and the recipe, and returns what belongs in [SecretsFile].
func (e *Experiment) Withhold() map[string]json.RawMessage {
	whole := map[string]json.RawMessage{}
	if !e.Withheld {
		_, env := e.Env()
		e.Recipe = e.Recipe.redacted(env)
	}
	e.Stages = slices.Clone(e.Stages)
	for i, s := range e.Stages {
		if envList.Match(s.Settings) {
			whole[s.Name] = s.Settings
			e.Stages[i].Settings = setEnv(s.Settings, func([]byte) []byte { return []byte("null") })
		}
	}
	return whole
}

// WholeStage returns a stage with its secrets. If the folder has lost them, they come from the environment.
func (f *Folder) WholeStage(name string) (s Stage, err error) {
	if s = f.Experiment.Stage(name); !envList.Match(s.Settings) {
		return s, nil
	}
	if !f.Experiment.Withheld {
		s.Settings = f.whole[name]
		return s, nil
	}
	var kept map[string]json.RawMessage
	if data, _ := os.ReadFile(filepath.Join(f.Dir, SecretsFile)); json.Unmarshal(data, &kept) == nil && kept[name] != nil {
		s.Settings = kept[name]
		return s, nil
	}
	s.Settings = setEnv(s.Settings, func(quoted []byte) []byte {
		var variable string
		_ = json.Unmarshal(quoted, &variable) // It matched jsonString.
		value, set := os.LookupEnv(variable)
		if !set {
			err = fmt.Errorf("the values in the env of %s were in %s, which is gone; export %s as the run had it", name, filepath.Join(f.Dir, CacheDir), variable)
		}
		encoded, _ := json.Marshal(value) // A string always has a JSON form.
		return encoded
	})
	return s, err
}
