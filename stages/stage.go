package stages

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A kind is the settings struct of one kind of stage, holding its defaults.
type kind interface {
	// plan decodes s.node, checks it against the inputs of s, and fills s in.
	plan(s *stage) error
}

// register adds a kind of stage. The function defaults returns a pointer to fresh settings.
func register(name, summary string, defaults func() kind) {
	setting.Register(name, summary, defaults)
}

// Kinds lists the kinds of stage, sorted by name.
func Kinds() []setting.Kind { return new(setting.Choice[kind]).Kinds() }

// A stage is one named part of an experiment.
type stage struct {
	// What the experiment declares.
	name     string
	nameNode config.Node
	kind     setting.Choice[kind]
	node     config.Node
	seed     uint64
	inputs   []*stage
	// depth is the length of the longest path to the stage, counted in stages.
	depth int

	// What the kind plans.
	cells  []cell
	work   []*work
	tables []results.Table
	// columns holds the case values among the key columns of all the tables.
	columns caseColumns
	notes   []string
	// resolved is what the manifest records as the settings.
	resolved any
	// headline is the output to print if the stage is the last; by default the main one.
	headline string
}

// decode fills in the settings of a kind whose settings do not vary by case, and
// has the manifest record them.
func (s *stage) decode() error {
	s.resolved = s.kind.Settings
	return s.node.Decode(s.kind.Settings, nil)
}

// from names the stage's inputs.
func (s *stage) from() (names []string) {
	for _, input := range s.inputs {
		names = append(names, input.name)
	}
	return names
}

// A cell is what one stage hands to the next.
type cell interface{ cellKey() key }

// give hands a cell to the stages downstream.
func (s *stage) give(c cell) { s.cells = append(s.cells, c) }

// gather returns the cells of all the inputs of s. They must be of the type C,
// which the words wanted describe, and no two may share a key.
func gather[C cell](s *stage, wanted string) ([]C, error) {
	from, _ := s.node.Get("from").Items()
	if len(from) == 0 {
		return nil, s.nameNode.Errorf("the stage %q has no input; add \"from\" with the name of %s", s.name, wanted)
	}
	var cells []C
	givenBy := map[key]*stage{}
	for i, input := range s.inputs {
		for _, given := range input.cells {
			c, fits := given.(C)
			if !fits {
				return nil, from[i].Errorf("%q is of the kind %s, but the input of %q must be %s", input.name, input.kind.Kind, s.name, wanted)
			}
			if other, shared := givenBy[c.cellKey()]; shared {
				return nil, from[i].Errorf("%q and %q both give the cell (%v), and their rows could not be told apart; name the samplers differently, or give each input a stage of its own",
					other.name, input.name, c.cellKey())
			}
			givenBy[c.cellKey()] = input
			cells = append(cells, c)
		}
	}
	return cells, nil
}
