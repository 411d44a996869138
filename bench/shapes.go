package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

func init() {
	register("shapes", "every sampler, built-in target, size and CPU path, with the widest gaps first", shapes)
}

// A shape is one run of the survey. Each differs from usual in one or two ways.
type shape struct {
	sampler, model        string
	dimension, replicates int
	draws                 bool
	path                  lanes.Path
}

// models are the built-in targets. Only the first is the peer's.
var models = map[string]string{
	"mixture":   "",
	"normal":    "{kind: normal, dimension: d, correlation: 0.5}",
	"student_t": "{kind: student_t, dimension: d, correlation: 0.5}",
	"banana":    "{kind: banana, dimension: d}",
	"funnel":    "{kind: funnel, dimension: d, scale: 1}",
}

func allShapes() (all []shape) {
	usual := shape{"roadrunner", "mixture", 5, 1000, false, lanes.Current()}
	vary := func(change func(*shape)) {
		s := usual
		if change(&s); !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	for _, d := range []int{2, 5, 17, 50} {
		for _, replicates := range []int{1, 8, 1000, 100_000} {
			vary(func(s *shape) { s.dimension, s.replicates = d, replicates })
		}
		vary(func(s *shape) { s.dimension, s.draws = d, true })
		for _, kind := range new(setting.Choice[samplers.Algorithm]).Kinds() {
			vary(func(s *shape) { s.dimension, s.sampler = d, kind.Name })
		}
	}
	for _, model := range slices.Sorted(maps.Keys(models)) {
		vary(func(s *shape) { s.model = model })
	}
	for _, path := range lanes.Paths() {
		vary(func(s *shape) { s.path = path })
	}
	// Nothing was tuned on these: they fill no vector evenly.
	for _, size := range [][2]int{{3, 3}, {3, 13}, {10, 7}, {10, 77}} {
		vary(func(s *shape) { s.dimension, s.replicates = size[0], size[1] })
	}
	return all
}

func (s shape) String() string {
	label := fmt.Sprintf("%s, %s, d=%d × %d", s.sampler, s.model, s.dimension, s.replicates)
	if s.draws {
		label += ", draws"
	}
	if s.path != lanes.Current() {
		label += ", " + s.path.String()
	}
	return label
}

// iterations gives each shape a few tenths of a second, and at least the steps to adapt in.
func (s shape) iterations() int {
	steps := 4e8 / (50 + 5*s.dimension + s.dimension*s.dimension/2)
	return max(steps/max(s.replicates, 8), 120)
}

// processes returns the runner and, where it can do the same work, the peer.
func (s shape) processes(b *bench) ([]process, error) {
	settings := []string{fmt.Sprint("sample.keep.draws=", s.draws)}
	if models[s.model] != "" {
		settings = append(settings, "targets.model="+models[s.model])
	}
	ours, err := mixture{s.dimension, s.replicates, s.iterations()}.ours(b, append(settings, "sample.samplers=["+s.sampler+"]")...)
	ours.label, ours.env = s.String(), []string{fmt.Sprint("RUNNER_CPU=", s.path)}
	peerCan := s.model == "mixture" && !s.draws && s.dimension != 17 && slices.Contains(strings.Fields("rwm am rapt roadrunner raptor"), s.sampler)
	if err != nil || !peerCan {
		return []process{ours}, err
	}
	// The peer's time for a step does not depend on the number of replicates.
	peer, err := mixture{s.dimension, min(s.replicates, peerReplicates), s.iterations()}.peer(b, s.sampler)
	return []process{ours, peer}, err
}

const peerReplicates = 1000

// A gap is what a step of a shape costs, in ns, and how many times faster than the peer's that is, or 0.
type gap struct {
	shape
	step, speedup float64
}

func shapes(b *bench) error {
	var gaps []gap
	for _, s := range allShapes() {
		processes, err := s.processes(b)
		if err != nil {
			return err
		}
		used, err := b.medians(processes)
		if err != nil {
			return err
		}
		g := gap{shape: s, step: 1e9 * used[0].cpu / float64(s.replicates*s.iterations())}
		if len(used) > 1 {
			g.speedup = 1e9 * used[1].cpu / float64(min(s.replicates, peerReplicates)*s.iterations()) / g.step
		}
		gaps = append(gaps, g)
	}
	// Without a peer, the dearest step for each number of the state comes first.
	slices.SortStableFunc(gaps, func(a, b gap) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.speedup, 1e9), cmp.Or(b.speedup, 1e9)), cmp.Compare(b.step/float64(b.dimension), a.step/float64(a.dimension)))
	})
	for _, g := range gaps {
		if fmt.Printf("  %-*v %8.0f ns a step", labelWidth, g.shape, g.step); g.speedup > 0 {
			fmt.Printf("   peer's / ours %.2f", g.speedup)
		}
		fmt.Println()
	}
	return nil
}
