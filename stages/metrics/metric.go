// Package metrics holds the numbers that are measured on each replicate.
//
// A metric is one file that calls [Register]. Most read the [Summary] that is
// stored of every replicate, so asking for one more runs no chain again.
package metrics

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// A Metric gives a number for each replicate, or NaN where it is undefined.
// It sets exactly one of FromSummaries, FromStates and FromDraws.
type Metric struct {
	// Help says in one sentence what is measured.
	Help   string
	Better Direction
	// PerVariable is set if each variable has a value, rather than the whole chain.
	PerVariable bool
	// Check, if set, says why a target cannot give the metric.
	Check func(forward.Target) error

	// FromSummaries returns a value for each summary of the batch.
	FromSummaries func(Batch) ([]float64, error)
	// FromStates starts a recorder, which watches a block of chains as they run.
	FromStates func(Subject) Recorder
	// DrawsSuffice is set if that recorder reads only the chains' Variables and LogDensity. It
	// can then be shown stored draws in place of running chains, and draws made elsewhere.
	DrawsSuffice bool
	// FromDraws measures all kept states of one variable in one replicate. The
	// states are spooled to disk until then, so prefer a recorder if one will do.
	FromDraws func(*Draws) float64
	// Compares is set if FromDraws reads the draws' Reference.
	Compares bool
}

// A Direction says which values of a metric are the better ones.
type Direction int

// The directions.
const (
	// Neither is for a metric that describes the sampler, such as its acceptance.
	Neither Direction = iota
	Lower
	Higher
	// NearZero is for an error with a sign.
	NearZero
	// Unmoved is for an estimate of something in the target, which every right sampler agrees on.
	Unmoved
)

// String is the direction as a manifest records it.
func (d Direction) String() string {
	return [...]string{results.Neither, results.Lower, results.Higher, results.NearZero, results.Unmoved}[d]
}

// A Subject is what a metric is asked about.
type Subject struct {
	Target     forward.Target
	Replicates lanes.Replicates
	// Variable is an index into the target's variables, if the metric is per variable.
	Variable int
}

// A Recorder watches a block, with a lane for each of its subject's replicates.
// Unless it is also a state.Value, chains that it watches cannot be resumed.
type Recorder interface {
	// Record takes in the chains after a kept step.
	Record(chains []samplers.Observation)
	// Value is the metric of one lane's states so far.
	Value(lane int) float64
}

// A Restarter is a recorder whose lanes may begin at different steps, as they do under a
// budget of evaluations. Any other then watches one replicate at a time, which is slower.
type Restarter interface {
	// Restart forgets all that one lane has recorded.
	Restart(lane int)
}

// Detailed is a recorder that may fail, or has more to tell than a number. Measure then takes the place of its Value.
type Detailed interface {
	Measure(ctx context.Context, lane int) (value float64, details []byte, err error)
}

var registry = map[string]Metric{}

// Register adds a metric. Call it before any experiment is read.
func Register(name string, m Metric) {
	if _, taken := registry[name]; taken {
		panic(fmt.Sprintf("metric %q is registered twice", name))
	}
	if (m.FromSummaries != nil) == (m.FromStates != nil || m.FromDraws != nil) || m.FromStates != nil && m.FromDraws != nil {
		panic(fmt.Sprintf("metric %q must set exactly one of FromSummaries, FromStates and FromDraws", name))
	}
	registry[name] = m
}

// Lookup finds a metric by its name.
func Lookup(name string) (m Metric, known bool) {
	m, known = registry[name]
	return m, known
}

// Names lists the metrics in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(registry)) }

// Directions gives each metric's direction as a manifest records it.
func Directions() map[string]string {
	directions := make(map[string]string, len(registry))
	for name, m := range registry {
		directions[name] = m.Better.String()
	}
	return directions
}
