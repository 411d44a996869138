package stages

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func init() {
	metrics.Register("test_accepted", metrics.Metric{
		FromStates: func(s metrics.Subject) metrics.Recorder { return acceptedCount(lanes.NewVec(s.Replicates.Count, 0)) },
	})
}

type acceptedCount lanes.Vec

func (a acceptedCount) Record(chains []samplers.Observation) {
	lanes.Add(lanes.Vec(a), lanes.Vec(a), chains[0].Accepted)
}

func (a acceptedCount) Value(lane int) float64 { return a[lane] }

func TestStoredDrawsGiveTheMetricsOfTheChains(t *testing.T) {
	const text = `
targets: {` + twoModes + `}
sample: {from: targets, %s, keep: %s}
metrics: {from: sample, measure: [%s]}`
	const race = "samplers: [am], replicates: 9, chains: 2, iterations: 101, checkpoints: 3, " + tuning
	for _, c := range []struct{ sample, measure string }{
		{race, "rhat, ess_tail, median, coverage, test_largest"},
		{race, "proportion_index, sd, ess_bulk"},
		{"replicates: 2, iterations: 100", "proportion_index, q05"},
		// The replicates keep different numbers of draws.
		{"samplers: [dram], replicates: 5, evaluations: 600, checkpoints: 3, " + tuning, "switches, weight_error, ks, median"},
		// These draws do not fit in memory at once.
		{"samplers: [rwm], replicates: 2, iterations: 400000, burn_in: 0, " + tuning, "proportion_index, test_largest"},
	} {
		dir := t.TempDir()
		runIn(t, dir, fmt.Sprintf(text, c.sample, "{draws: true}", "estimate"))
		more := fmt.Sprintf(text, c.sample, "{draws: true}", c.measure)
		if tasks := due(t, dir, more, "sample"); tasks != 0 {
			t.Errorf("adding %s runs %d tasks of the sample stage again", c.measure, tasks)
		}
		stored, live := runIn(t, dir, more).rows("metrics"), runStages(t, fmt.Sprintf(text, c.sample, "{}", c.measure)).rows("metrics")
		if len(stored.where(row{"value": nil})) > 0 || !reflect.DeepEqual(stored, live) {
			t.Errorf("the stored draws give\n%v\nand the chains\n%v", stored, live)
		}
	}
	// None of these can be had from the table.
	for keep, measure := range map[string]string{"{draws: true, thin: 2}": "rhat", "{draws: true, replicates: 8}": "rhat", "{draws: true}": "test_accepted, rhat"} {
		got, want := runStages(t, fmt.Sprintf(text, race, keep, measure)).rows("metrics"), runStages(t, fmt.Sprintf(text, race, "{}", measure)).rows("metrics")
		if !reflect.DeepEqual(got, want) {
			t.Errorf("keep: %s changes %s", keep, measure)
		}
	}
}
