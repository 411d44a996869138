// Package experiments turns an experiment file, or the name of a built-in one,
// into a checked plan.
package experiments

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages"
)

// An Experiment is an experiment that has passed every check.
type Experiment struct {
	// Name is safe as the name of a folder.
	Name        string
	Description string
	// Builtin says that the experiment came with the program.
	Builtin bool
	Plan    *stages.Plan
	origin  results.Origin
	recipe  results.Recipe
}

// Work returns all that is needed to fill a run's folder.
func (e *Experiment) Work() (run.Plan, error) {
	work, err := e.Plan.Work(e.Name, e.Description)
	work.Experiment.Origin, work.Experiment.Recipe = e.origin, e.recipe
	return work, err
}

// file is the top level of an experiment file.
type file struct {
	Name        string      `json:"name" help:"Names the run and its default folder, outputs/NAME. By default it is the file's name."`
	Description string      `json:"description" help:"One sentence on what the experiment is for."`
	Seed        uint64      `json:"seed" help:"The seed of every random stream."`
	Stages      config.Node `json:"stages" required:"true" help:"It maps the name of each stage to its settings."`
}

func defaults() file { return file{Seed: 1} }

// Load reads the built-in with the given name, or else the file with that path,
// applies the overrides, each PATH=VALUE, and checks the result. Nothing runs.
func Load(reference string, overrides ...string) (*Experiment, error) {
	source, builtin, err := find(reference)
	if err != nil {
		return nil, err
	}
	file, folder := source.Folder+filepath.Base(source.Name), source.Folder
	if builtin {
		file = source.Name
		// A built-in has no folder in which a user's files could lie.
		if folder, err = absoluteFolder("."); err != nil {
			return nil, err
		}
	}
	experiment, err := load(source, folder, overrides)
	if err == nil {
		experiment.Builtin, experiment.origin = builtin, results.Origin{File: file, Folder: folder}
		experiment.recipe = results.Recipe{Reference: reference, Overrides: overrides}
		experiment.recipe.Text, err = source.Decoded()
	}
	return experiment, err
}

// load takes the paths of files in the overrides to start from folder.
func load(source config.Source, folder string, overrides []string) (*Experiment, error) {
	root, err := config.Parse(source)
	if err != nil {
		return nil, err
	}
	if !root.IsMap() {
		return nil, root.Errorf(`this is not an experiment, which is a map with the key "stages"; "runner init table" writes one to start from`)
	}
	for _, assignment := range overrides {
		if root, err = override(root, assignment, folder); err != nil {
			return nil, err
		}
	}
	return check(root, stem(strings.TrimPrefix(source.Name, setting.BuiltinPrefix)))
}

func check(root config.Node, fileName string) (*Experiment, error) {
	f := defaults()
	if err := root.Decode(&f, nil); err != nil {
		return nil, err
	}
	if !root.Get("name").Given() {
		f.Name = safeName(fileName)
	} else if f.Name != safeName(f.Name) {
		return nil, root.Get("name").Errorf("the name %q is not safe as the name of a folder; use one like %q", f.Name, safeName(f.Name))
	}
	entries, err := f.Stages.Entries()
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, f.Stages.Errorf("the experiment has no stages; indent them below this line")
	}
	plan, err := stages.NewPlan(f.Seed, entries)
	if err != nil {
		return nil, f.Stages.Locate(err)
	}
	return &Experiment{Name: f.Name, Description: f.Description, Plan: plan}, nil
}

// maxName keeps a name within the 255 bytes that file systems allow.
const maxName = 60

// unsafe matches what could leave the folder, hide it, or act as a pattern in DuckDB's paths.
var unsafe = regexp.MustCompile(`[^\pL\pM\pN _.,+=()-]+`)

func safeName(name string) string {
	letters := []rune(unsafe.ReplaceAllString(name, "-"))
	name = strings.TrimLeft(string(letters[:min(len(letters), maxName)]), ".- ")
	if name = strings.TrimRight(name, ". "); name == "" {
		return "experiment"
	}
	return name
}
