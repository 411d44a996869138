package plan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

const maxStages = 1000

// namesStage reports whether a name suits a folder, a glob in a query and a step in a path for --set.
func namesStage(name string) bool {
	others := strings.TrimFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' || r == '-' })
	return name != "" && others == "" && !strings.ContainsAny(name[:1], "_-") && utf8.RuneCountInString(name) <= 60
}

// declare reads each entry's name and kind.
func declare(seed uint64, entries []config.Entry) ([]*Stage, error) {
	if len(entries) > maxStages {
		return nil, entries[maxStages].KeyNode.Errorf("an experiment may have %d stages; use cases or a grid to vary a stage", maxStages)
	}
	stages := make([]*Stage, len(entries))
	for i, e := range entries {
		if !namesStage(e.Key) {
			return nil, e.KeyNode.Errorf("%q cannot name a stage, whose table becomes a folder; use up to 60 letters, digits, _ and -, starting with a letter or a digit", e.Key)
		}
		if e.Key == "seed" {
			return nil, e.KeyNode.Errorf(`"seed" names the experiment's seed; choose another name for this stage`)
		}
		s := &Stage{Name: e.Key, nameNode: e.KeyNode, Seed: seed}
		settings, node, err := e.Choose(&s.kind, nil)
		if err != nil {
			return nil, err
		}
		if err := node.CheckKeys(config.Keys(settings)); err != nil {
			return nil, err
		}
		s.Node, stages[i] = node, s
	}
	return stages, nil
}

// inputsFirst links the stages to their inputs and puts each after them.
// Otherwise it keeps their order.
func inputsFirst(stages []*Stage) ([]*Stage, error) {
	g := graph{stages: stages}
	for _, s := range stages {
		g.names = append(g.names, s.Name)
	}
	for _, s := range stages {
		if err := g.visit(s, nil); err != nil {
			return nil, err
		}
	}
	return g.sorted, nil
}

type graph struct {
	stages, sorted []*Stage
	names          []string
}

// visit sorts s, which the stages named in path are waiting for.
func (g *graph) visit(s *Stage, path []string) error {
	if s.depth > 0 {
		return nil
	}
	path = append(path, s.Name)
	from, err := s.Node.Get("from").Items()
	if err != nil {
		return err
	}
	depth := 0
	_, readsTables := s.kind.Settings.(TableReader)
	for _, node := range from {
		input, err := g.find(node, path, readsTables)
		if err != nil {
			return err
		}
		if known := slices.Contains(s.Inputs, input); known && readsTables {
			continue
		} else if known {
			return node.Errorf("%q is listed twice; remove one", input.Name)
		}
		if err := g.visit(input, path); err != nil {
			return err
		}
		s.Inputs, depth = append(s.Inputs, input), max(depth, input.depth)
	}
	s.depth, g.sorted = depth+1, append(g.sorted, s)
	return nil
}

// find returns the stage that node names, or whose table it names, unless that closes a cycle with path.
func (g *graph) find(node config.Node, path []string, isTable bool) (*Stage, error) {
	var name string
	if err := node.Decode(&name, nil); err != nil {
		return nil, err
	}
	if isTable {
		name = stageOf(name, g.names)
	}
	if start := slices.Index(path, name); start >= 0 {
		return nil, node.Errorf("the stages form a cycle: %s from %s; remove one of these inputs", strings.Join(path[start:], " from "), name)
	}
	i := slices.Index(g.names, name)
	if i < 0 {
		return nil, node.Errorf("there is no stage %q; %s", name, spelling.Hint(name, g.names))
	}
	return g.stages[i], nil
}
