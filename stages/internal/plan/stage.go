// Package plan is what every kind of stage builds on. It orders an experiment's stages,
// passes cells between them, and turns the work that they schedule into tasks and tables.
//
// A kind is a settings struct with a Plan method. That takes its inputs with [Gather] and its
// settings with [Stage.Decode], adds tasks and the rows that they write with [Stage.Schedule],
// and hands any cells on with [Stage.Give].
//
// A task's spec holds resolved settings and no names, labels or positions, and
// its outputs hold no key columns. So renaming, reordering or reformatting an
// experiment computes nothing again.
package plan

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A Kind is the settings struct of one kind of stage, holding its defaults.
type Kind interface {
	// Plan decodes s.Node, checks it against the inputs of s, and fills s in.
	Plan(s *Stage) error
}

// Register adds a kind of stage. The function defaults returns a pointer to fresh settings.
func Register(name, summary string, defaults func() Kind) {
	setting.Register(name, summary, defaults)
}

// A Stage is one named part of an experiment.
type Stage struct {
	// What the experiment declares.
	Name   string
	Node   config.Node
	Seed   uint64
	Inputs []*Stage

	// Resolved is what the manifest records as the settings.
	Resolved any
	// Notes tells what the user should know, though it is no error.
	Notes []string
	// Headline is the output to print if the stage is the last; by default the main one.
	Headline string

	nameNode config.Node
	kind     setting.Choice[Kind]
	// depth is the length of the longest path to the stage, counted in stages.
	depth  int
	cells  []Cell
	work   []*Work
	whole  *run.Whole
	tables []results.Table
	// columns holds the case values among the key columns of all the tables.
	columns Columns
}

// Errorf returns an error that points at the stage's name.
func (s *Stage) Errorf(format string, args ...any) error { return s.nameNode.Errorf(format, args...) }

// InCase places an error among the stage's settings, and names the case that has it.
func (s *Stage) InCase(c *Case, err error) error { return config.InCase(s.Node.Locate(err), c.Values) }

// Decode fills in the settings of a kind whose settings do not vary by case, and
// has the manifest record them.
func (s *Stage) Decode() error {
	s.Resolved = s.kind.Settings
	return s.Node.Decode(s.kind.Settings, nil)
}

// Kind returns the stage's kind and settings.
func (s *Stage) Kind() setting.Choice[Kind] { return s.kind }

// from names the stage's inputs.
func (s *Stage) from() (names []string) {
	for _, input := range s.Inputs {
		names = append(names, input.Name)
	}
	return names
}

// A Cell is what one stage hands to the next.
type Cell interface{ CellKey() Key }

// Give hands a cell to the stages downstream.
func (s *Stage) Give(c Cell) { s.cells = append(s.cells, c) }

// Gather returns the cells of all the inputs of s. They must be of the type C,
// which the words wanted describe, and no two may share a key.
func Gather[C Cell](s *Stage, wanted string) ([]C, error) {
	from, _ := s.Node.Get("from").Items()
	if len(from) == 0 {
		return nil, s.Errorf("the stage %q has no input; add \"from\" with the name of %s", s.Name, wanted)
	}
	var cells []C
	givenBy := map[Key]*Stage{}
	for i, input := range s.Inputs {
		if len(input.cells) == 0 || slices.ContainsFunc(input.cells, func(c Cell) bool { _, fits := c.(C); return !fits }) {
			return nil, from[i].Errorf("%q is of the kind %s, but the input of %q must be %s", input.Name, input.kind.Kind, s.Name, wanted)
		}
		for _, given := range input.cells {
			c := given.(C)
			key := Key{Case: c.CellKey().Case, SamplerName: c.CellKey().SamplerName}
			if other, shared := givenBy[key]; shared {
				return nil, from[i].Errorf("%q and %q both give the cell (%v), and their rows could not be told apart; name the samplers differently, or give each input a stage of its own",
					other.Name, input.Name, c.CellKey())
			}
			givenBy[key] = input
			cells = append(cells, c)
		}
	}
	return cells, nil
}
