package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// A posterior is the file SET/NAME.yaml: a model, and the right answer.
type posterior struct {
	Model yaml.Node `yaml:"model"`
	// SharedData says that the model's data are in ../shared/data, since they are not ours to commit.
	SharedData bool                 `yaml:"shared_data"`
	Expect     expectation          `yaml:"expect"`
	Reference  map[string]reference `yaml:"reference"`
	// Anneal holds the settings of a stage that takes the place of sample. It must find the log density Maximum.
	Anneal  settings `yaml:"anneal"`
	Maximum *float64 `yaml:"maximum"`

	name, folder string
}

// load reads the posteriors under root that match any of the patterns, or all if there are none.
func load(root string, patterns []string) ([]*posterior, error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var files []string
	for _, pattern := range patterns {
		globs := []string{pattern}
		if !strings.Contains(pattern, "/") {
			globs = []string{pattern + "/*", "*/" + pattern}
		}
		before := len(files)
		for _, glob := range globs {
			matches, err := filepath.Glob(filepath.Join(root, glob+".yaml"))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", pattern, err)
			}
			files = append(files, matches...)
		}
		if len(files) == before {
			return nil, fmt.Errorf("no set or posterior matches %q; flags go before the names", pattern)
		}
	}
	slices.Sort(files)
	var posteriors []*posterior
	for _, file := range slices.Compact(files) {
		p, err := read(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		posteriors = append(posteriors, p)
	}
	return posteriors, nil
}

func read(file string) (*posterior, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(file)
	p := &posterior{Expect: expectRight, folder: folder, name: path.Join(filepath.Base(folder), strings.TrimSuffix(filepath.Base(file), ".yaml"))}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(p); err != nil {
		return nil, err
	}
	return p, p.check()
}

func (p *posterior) check() error {
	switch {
	case p.Model.Kind != yaml.MappingNode:
		return errors.New("give a model, as a map")
	case !slices.Contains(expectations, p.Expect):
		return fmt.Errorf("expect is %q; give one of %q", p.Expect, expectations)
	case (p.Anneal == nil) != (p.Maximum == nil):
		return errors.New("anneal and maximum go together")
	case len(p.Reference) == 0 && p.Anneal == nil && p.Expect != expectFailure:
		return errors.New("give a reference")
	}
	for _, name := range p.variables() {
		if err := p.Reference[name].check(); err != nil {
			return fmt.Errorf("reference.%s: %w", name, err)
		}
	}
	return nil
}

func (p *posterior) variables() []string { return slices.Sorted(maps.Keys(p.Reference)) }

// findData makes the path of the model's data absolute, since its experiments are written elsewhere.
func (p *posterior) findData() (err error) {
	for pair := range slices.Chunk(p.Model.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Value != "data" || value.Kind != yaml.ScalarNode:
		case p.SharedData:
			value.Value, err = testenv.Find("data/" + value.Value)
		default:
			value.Value = filepath.Join(p.folder, value.Value)
			_, err = os.Stat(value.Value)
		}
	}
	return err
}
