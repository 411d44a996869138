package main

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
)

func init() {
	register("shapes", "every sampler, model, stage kind, size and CPU path, once, with the widest gaps first", survey)
}

// A shape is one run of the survey: mixture.yaml with some settings changed.
type shape struct {
	label    string
	settings []string
	// added, if set, names a stage. A run without it comes first, and is not timed.
	added string
	// The run does so many units of work, each of which takes at least least.
	units float64
	unit  string
	least work
	// library runs it in a program with Go functions of its own, not in the runner.
	library bool
	// env picks the CPU path, if that is not the default.
	env []string
	// peer, if set, is the same work for table.cpp.
	peer *mixture
}

func allShapes() (all []shape) {
	for _, c := range allChains() {
		all = append(all, c.shape())
	}
	return append(all, stageShapes()...)
}

// A gap is the seconds that a shape takes for each unit, and those that its peer or the machine would.
type gap struct {
	shape
	ours, best float64
}

func survey(b *bench) error {
	server := httptest.NewServer(umbridgeServer())
	defer server.Close()
	if err := b.writeShapeFiles(); err != nil {
		return err
	}
	machine, err := b.measureMachine()
	if err != nil {
		return err
	}
	var withPeer, without []gap
	for _, s := range allShapes() {
		g, err := b.gapOf(s.at(server.URL), machine)
		if err != nil {
			return err
		}
		if s.peer != nil {
			withPeer = append(withPeer, g)
		} else {
			without = append(without, g)
		}
	}
	rank("the peer's", withPeer)
	fmt.Printf("  The machine's limit is %v.\n", machine)
	rank("the limit", without)
	return nil
}

// at fills in where the stand-ins for outside models are.
func (s shape) at(url string) shape {
	places := strings.NewReplacer("$URL", url, "$BENCH", self)
	s.settings = slices.Clone(s.settings)
	for i, setting := range s.settings {
		s.settings[i] = places.Replace(setting)
	}
	return s
}

func (b *bench) gapOf(s shape, m machine) (gap, error) {
	ours := b.runner(s.label, "mixture.yaml", s.settings...)
	ours.env = s.env
	if s.library {
		ours.args = slices.Concat([]string{self, asRunner}, ours.args[1:])
	}
	if ours.resume = s.added != ""; ours.resume {
		before := ours.with("", "--set", s.added+"=null")
		before.resume = false
		if _, err := b.once(before); err != nil {
			return gap{}, err
		}
	}
	used, err := b.once(ours)
	if err != nil {
		return gap{}, err
	}
	g := gap{shape: s, ours: used.cpu / s.units}
	if s.peer == nil {
		bytes, err := tableBytes(filepath.Join(b.folder, "outputs", "mixture"), s.added)
		g.best = m.seconds(s.least) + (m.start+bytes*m.byte)/s.units
		return g, err
	}
	peer, err := s.peer.peer(b)
	if err != nil {
		return g, err
	}
	used, err = b.once(peer)
	g.best = used.cpu / float64(s.peer.replicates*s.peer.iterations)
	return g, err
}

func rank(beside string, gaps []gap) {
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.ours/b.best, a.ours/a.best) })
	for _, g := range gaps {
		fmt.Printf("  %-*s %10.0f ns a %-10s %7.2f times %s\n", labelWidth+10, g.label, 1e9*g.ours, g.unit, g.ours/g.best, beside)
	}
}
