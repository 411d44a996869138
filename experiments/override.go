package experiments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// override applies one PATH=VALUE to the experiment. Paths of files in VALUE
// are relative to folder.
func override(root config.Node, assignment, folder string) (config.Node, error) {
	flag := "--set " + redact.Env(assignment)
	target, text, found := strings.Cut(assignment, "=")
	path := strings.Split(strings.TrimSpace(target), ".")
	if !found || slices.Contains(path, "") {
		return config.Node{}, &config.Error{File: flag, Message: "write PATH=VALUE, as in seed=2 or sample.replicates=100"}
	}
	value, err := config.Parse(config.Source{Name: flag, Flag: true, Folder: folder, Text: text})
	if err != nil {
		return config.Node{}, err
	}
	if len(path) == 1 && slices.Contains(config.Keys(&file{}), path[0]) {
		return root.Set(path, value)
	}
	stages := root.Get("stages")
	addsStage := len(path) == 1 && value.IsMap()
	if !stages.Get(path[0]).Given() && !addsStage {
		return config.Node{}, value.Errorf("%s", noStage(stages, path))
	}
	return root.Set(append([]string{"stages"}, path...), value)
}

// noStage explains a path that does not start with the name of a stage.
func noStage(stages config.Node, path []string) string {
	if path[0] == "stages" {
		return fmt.Sprintf("a path starts with the name of a stage; did you mean %q?", strings.Join(path[1:], "."))
	}
	for _, name := range stages.Keys() {
		if stages.Get(name).Get(path[0]).Given() {
			return fmt.Sprintf("a path starts with the name of a stage; did you mean %q?", name+"."+strings.Join(path, "."))
		}
	}
	return fmt.Sprintf("there is no stage %q; %s", path[0], spelling.Hint(path[0], append(stages.Keys(), "seed")))
}
