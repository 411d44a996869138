package stages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"gonum.org/v1/gonum/stat"
)

func init() {
	// A point out of bounds is charged and not passed on, so this has no bounds.
	forward.RegisterFunc("test_counted_freely", "", 2, func(x []float64) float64 {
		evaluated++
		return -x[0]*x[0]/2 - math.Abs(x[1]-x[0])
	})
	samplers.Register("test_insistent", "", func() samplers.Algorithm { return &insistent{} })
}

// insistent asks again and again about where its chain stands, until the density there is positive. With Idle, it never asks.
type insistent struct {
	Idle bool `json:"idle"`
}

func (s *insistent) Start(*samplers.Block) (samplers.Sampler, error) { return s, nil }
func (*insistent) Adapt(*samplers.Block)                             {}

func (s *insistent) Move(b *samplers.Block) {
	for there := lanes.NewVec(b.Width, math.Inf(-1)); !s.Idle && slices.Contains(there, math.Inf(-1)); {
		b.Evaluate(there, b.Chains[0].X)
	}
}

func budgeted(samplers string, replicates int, more string) string {
	return counted(fmt.Sprintf("kind: sample, %s replicates: %d, evaluations: 3001, checkpoints: 3, keep: {draws: true, adaptation: true, thin: 7}%s", samplers, replicates, more))
}

// budgetedStages take varying counts in their searches, their steps or both. The last is a fit.
var budgetedStages = []string{
	budgeted("samplers: [adaptive_mixture],", 3, ""), budgeted("samplers: [dram],", 5, ", chains: 2"),
	budgeted("samplers: [tempering],", 3, ""), budgeted("samplers: [rwm],", 3, ", chains: 3"), budgeted("", 3, ""),
}

func TestTheTargetIsEvaluatedAsOftenAsTheBudgetSays(t *testing.T) {
	for i, text := range budgetedStages {
		text = strings.Replace(text, "test_counted", "test_counted_freely", 1)
		dir, replicates := t.TempDir(), []int{3, 5, 3, 3, 3}[i]
		if _, points, err := tableHashes(t.Context(), t, dir, text); err != nil || points != replicates*3001 {
			t.Errorf("%s\ntook %d points, with the error %v", text, points, err)
		}
		counts := runIn(t, dir, text).rows("metrics").where(row{"metric": "evaluations"})
		near(t, "the checkpoints", counts.numbers("iteration"), slices.Repeat([]float64{1575, 2174, 3001}, replicates)...)
		near(t, "the evaluations", counts.numbers("value"), counts.numbers("iteration")...)
	}
}

func TestABudgetGoesOnWhereItWasStopped(t *testing.T) {
	for _, text := range budgetedStages {
		want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), text)
		dir := t.TempDir()
		for range 6 {
			stopAfter(t, dir, text, whole/7)
		}
		if got, rest, err := tableHashes(t.Context(), t, dir, text); err != nil || !reflect.DeepEqual(got, want) || rest > whole/2 {
			t.Errorf("%s\nended with %d points of %d and the error %v, and gave the same tables: %v", text, rest, whole, err, reflect.DeepEqual(got, want))
		}
	}
}

// A step of rwm takes one evaluation, and its start takes one more.
func TestABudgetGivesTheSameAsTheStepsThatItBuys(t *testing.T) {
	const text = "targets: {%s}\nsample: {from: targets, samplers: [rwm], replicates: 9, %s, keep: {draws: true, replicates: 2}, %s}\n" +
		"metrics: {from: sample, measure: [estimate, sd, last, acceptance, ess_bulk, proportion_index, evaluations]}"
	budget, steps := runStages(t, fmt.Sprintf(text, twoModes, "evaluations: 1000", tuning)), runStages(t, fmt.Sprintf(text, twoModes, "iterations: 999, burn_in: 499", tuning))
	near(t, "the metrics", budget.rows("metrics").numbers("value"), steps.rows("metrics").numbers("value")...)
	near(t, "R-hat", budget.rows("sample").numbers("rhat"), steps.rows("sample").numbers("rhat")...)
	if !reflect.DeepEqual(budget.rows("sample_draws"), steps.rows("sample_draws")) {
		t.Error("the draws differ")
	}
}

// A replay runs its replicate alone.
func TestAReplicateSpendsItsBudgetAlikeAtAnyWidth(t *testing.T) {
	r := runStages(t, "targets: {"+twoModes+"}\nsample: {from: targets, samplers: [dram, adaptive_mixture, nuts], replicates: 11, evaluations: 9000, checkpoints: 4, keep: {draws: true, replicates: 10}}\n"+
		"metrics: {from: sample, measure: [estimate, last, acceptance, jump_distance, ess_bulk, proportion_index, switches, weight_error, gradients]}")
	lengths := map[int]bool{}
	all := r.rows("sample_draws").where(row{"sampler": "dram"})
	for _, replicate := range []int{0, 4, 9} {
		for _, sampler := range []string{"dram", "adaptive_mixture", "nuts"} {
			if rows, err := r.replay(Selection{Sampler: sampler, Replicate: replicate}); rows != 4*12 || err != nil {
				t.Errorf("%s, replicate %d: %d rows agree; %v", sampler, replicate, rows, err)
			}
		}
		draws := all.where(row{"replicate": replicate}).numbers("x1")
		final := r.rows("metrics").where(row{"sampler": "dram", "replicate": replicate, "iteration": 9000, "variable": "x1"}).numbers("value")
		near(t, "the estimate and the last state", final[:2], stat.Mean(draws, nil), draws[len(draws)-1])
		lengths[len(draws)] = true
	}
	// All but the start of a replicate of nuts have a gradient.
	near(t, "the gradients", r.rows("metrics").where(row{"replicate": 3, "iteration": 9000, "metric": "gradients"}).numbers("value"), 0, 0, 8999)
	if len(lengths) == 1 {
		t.Error("the replicates kept equally many draws, so nothing was tested")
	}
}

func TestABudgetEndsAnySampler(t *testing.T) {
	if rows := runStages(t, budgeted("samplers: [test_insistent],", 1, "")).rows("chains"); rows[0]["failed"] != 0.0 {
		t.Errorf("a sampler that waits for a positive density gave %v", rows)
	}
	if rows := runStages(t, budgeted("samplers: {test_insistent: {idle: true}},", 1, "")).rows("chains"); rows[0]["failed"] != 1.0 {
		t.Errorf("a sampler that never evaluates gave %v", rows)
	}
}

func TestASamplerMayHaveItsOwnLength(t *testing.T) {
	r := runStages(t, "targets: {"+twoModes+"}\nsample: {from: targets, evaluations: 400, burn_in: 300, keep: {draws: true}, "+tuning+
		", samplers: {rwm: {}, am: {iterations: 100}, ram: {evaluations: 500}, rapt: {burn_in: 100}}}")
	for sampler, want := range map[string]int{"rwm": 100, "am": 50, "ram": 200, "rapt": 300} {
		if got := len(r.rows("sample_draws").where(row{"sampler": sampler})); got != want {
			t.Errorf("%s kept %d draws, want %d", sampler, got, want)
		}
	}
}
