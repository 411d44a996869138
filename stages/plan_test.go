package stages

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// In these experiments ^ marks where the error must point.
func TestBadExperimentsAreRefusedAtTheirCause(t *testing.T) {
	const (
		targets = "targets: {" + twoModes + "}\n"
		am      = "from: targets, samplers: {am: {covariance: 1}}"
		sample  = targets + "sample: {" + am + "}\n"
		metrics = sample + "metrics: {from: sample, measure: [sd]}\n"
		named   = "targets: {model: {kind: test_named}}\n"
	)
	withCases := func(cases string) string { return "targets: {" + cases + ", " + twoModes + "}\n" }
	withSample := func(settings string) string { return targets + "sample: {" + am + ", " + settings + "}" }
	hundred := "[" + strings.Repeat("1, ", 99) + "1]"
	for _, c := range []struct{ text, want string }{
		{"^../up: {kind: targets}", "cannot name a stage"},
		{"^_cache: {kind: targets}", "cannot name a stage"},
		{"^seed: {kind: targets}", "the experiment's seed"},
		{"^sampel: {}", `did you mean "sample"`},
		{withSample("^replicats: 3"), `did you mean "replicates"`},
		{"a: {kind: metrics, from: b}\nb: {kind: metrics, from: ^a}", "cycle: a from b from a"},
		{"a: {kind: metrics, from: ^a}", "cycle: a from a"},
		{targets + "sample: {from: ^target}", `did you mean "targets"`},
		{targets + "sample: {from: [targets, ^targets]}", "listed twice"},
		{targets + "^sample: {samplers: [am]}", "has no input"},
		{targets + "metrics: {from: ^targets, measure: [sd]}", "of the kind targets"},
		{sample + "aggregate: {from: ^sample}", "must be a metrics stage"},
		{sample + "b: {kind: sample, " + am + "}\nmetrics: {from: [sample, ^b], measure: [sd]}", "both give the cell (targets am)"},
		{sample + "^Sample_failures: {kind: metrics, from: sample, measure: [sd]}", "folder sample_failures"},

		{withCases("cases: [{a: 1}], grid: ^{a: [1]}"), "not both"},
		{withCases("cases: ^[]"), "0 cases"},
		{withCases("cases: [{a: 1, b: 2}, ^{b: 2.0, a: 1}]"), `"a=1,b=2" comes twice`},
		{withCases("grid: ^{a: [0, -0.0]}"), "comes twice"},
		{withCases("grid: {^a: []}"), "no values"},
		{withCases("grid: ^{a: " + hundred + ", b: " + hundred + ", c: " + hundred + "}"), "1000000 cases"},
		{withCases("cases: [{a: 1}, {^a: one}]"), "a number in one case and a text in another"},
		{withCases("cases: [{k: 1, ^K: 2}]"), "letter case"},
		{withCases("cases: [{^a b: 1}]"), "cannot name a case value"},
		{withCases("grid: {^Sampler: [1]}"), `the column "sampler"`},
		{withCases("grid: {^value: [1]}") + metrics[len(targets):], `the column "value"`},
		{withCases("grid: {^x2: [1]}") + "sample: {" + am + ", keep: {draws: true}}", `the column "x2"`},
		{withCases("grid: {n: [20, 5]}") + "sample: {" + am + ", iterations: n, burn_in: ^5}", "keeps none of the 5 iterations; make it smaller than iterations (in the case n=5)"},

		{withSample("replicates: ^0"), "replicates must be"},
		{withSample("iterations: 10, checkpoints: ^6"), "only 5 iterations"},
		{withSample("iterations: 10, keep: {draws: true, thin: ^6}"), "writes none"},
		{withSample("iterations: 1e7, replicates: ^1e7"), "1250000 shards"},
		{"simulate: {grid: {g: [8, 9]}, model: {kind: lorenz96}, duration: 1000, replicates: ^1e6}", "2000000 shards"},
		{"targets: {model: {kind: normal, dimension: 100}}\nsample: {from: targets, samplers: [raptor], tuning: {covariance: 1, region_covariances: [1, 1], region_means: [0, 1]}, checkpoints: ^1000}", "numbers of each replicate"},
		{"targets: {model: {kind: test_faulty, every: 0}}\nsample: {" + am + ", starts: ^[0]}", "am cannot start: panic"},
		{withSample("tuning: {^covarianse: 1}"), `did you mean "covariance"`},
		{withSample("starts: [0, ^[1, 2, 3]]"), "start 2: has length 3"},
		{withSample("starts: [0], chains: ^4"), "leave out one"},
		{withSample("starts: [^{x1: 0}]"), `lacks the parameter "x2"`},
		{withSample("starts: [{x1: 0, ^x3: 0}]"), `unknown key "x3"`},
		{withSample("starts: ^[1e300]"), "cannot start"},
		{named + "sample: {" + am + ", starts: [^0.5, 2]}", "is a bare number, but the model has the parameters scale, z;"},
		{named + "sample: {" + am + ", starts: [^{scale: -1, z: 0}]}", "scale is -1"},
		{named + "sample: {" + am + ", starts: [{scale: 1, z: ^[1, 2, 3]}]}", "has length 3"},
		{targets + "sample: {from: targets, samplers: [am, ^am]}", "comes twice"},
		{targets + "sample: {from: targets, samplers: ^[]}", "no sampler"},
		{targets + "sample: {from: targets, samplers: [^raptr]}", `did you mean "rapt`},
		{targets + "sample: {from: targets, samplers: [am], tuning: {covariance: ^[[1, 2], [2, 1]]}}", "positive definite"},

		{sample + "metrics: {from: sample, measure: [sd, ^ess_bluk]}", `did you mean "ess_bulk"`},
		{sample + "metrics: {from: sample, measure: [sd, ^sd]}", "comes twice"},
		{sample + "metrics: {from: sample, measure: [sd], variables: [^x3]}", `unknown variable "x3"`},
		{named + "sample: {" + am + "}\nmetrics: {from: sample, measure: [sd, ^squared_error]}", "no known mean"},
		{named + "sample: {" + am + "}\nmetrics: {from: sample, measure: [^concordance]}", "no true regions"},
		{withSample("iterations: 1e8") + "\nmetrics: {from: sample, measure: [^rhat]}", "keeps 50000000 draws"},
		{withSample("replicates: 1e6, checkpoints: 100") + "\nmetrics: {from: sample, measure: [sd]}\n^aggregate: {from: metrics}", "200000000 values"},
		{metrics + "aggregate: {from: metrics, baseline: ^rapt}", `no input has the sampler "rapt"`},
		{metrics + "aggregate: {from: metrics}\ncompare: {from: aggregate, against: ^absent.csv}", "absent.csv"},
	} {
		refused(t, c.text, c.want)
	}
}

// refused plans an experiment whose error must point at the ^.
func refused(t *testing.T, text, want string) {
	t.Helper()
	before, after, _ := strings.Cut(text, "^")
	place := fmt.Sprintf("x.yaml:%d:%d: ", strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
	if _, err := planText(".", before+after); err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.500s\ngave %v\nwant %s... %s", text, err, place, want)
	}
}

func TestStagesAreDescribedAfterTheirInputs(t *testing.T) {
	plan := must(planText(".", `
summary: {kind: aggregate, from: metrics}
metrics: {from: sample, measure: sd}
sample: {from: targets, samplers: [am, {kind: rwm}, {other: am}], replicates: 5, iterations: 10 * a, chains: 2, keep: {adaptation: true}, `+tuning+`}
targets: {grid: {a: [1, 2]}, `+twoModes+`}`))(t)
	want := []Description{
		{Name: "targets", Kind: "targets", Cases: 2, Cells: 2},
		{Name: "sample", Kind: "sample", From: []string{"targets"}, Cases: 2, Cells: 6, Replicates: 30, Steps: 900, Tables: []string{"sample", "sample_failures", "sample_adaptation"}},
		{Name: "metrics", Kind: "metrics", From: []string{"sample"}, Cases: 2, Cells: 6, Tables: []string{"metrics"}},
		{Name: "summary", Kind: "aggregate", From: []string{"metrics"}, Cases: 2, Cells: 6, Tables: []string{"summary"}},
	}
	if got := plan.Stages(); !reflect.DeepEqual(got, want) || plan.Headline() != "summary" {
		t.Errorf("got %+v with the headline %q", got, plan.Headline())
	}
}

func TestTuningThatNoSamplerTakesIsNoted(t *testing.T) {
	notes := must(planText(".", "targets: {"+twoModes+"}\nsample: {from: targets, samplers: [am], "+tuning+"}"))(t).Notes()
	if len(notes) != 1 || !strings.Contains(notes[0], "samplers takes region_covariances or region_means or plane, so") {
		t.Errorf("got %q", notes)
	}
}

func TestKeysHoldEveryCaseValue(t *testing.T) {
	r := runStages(t, `
first: {kind: targets, grid: {a: [1, 0.5], b: [2 * a, 7]}, `+twoModes+`}
second: {kind: targets, cases: [{shape: wide, a: 3}, {a: 4, shape: thin}, {a: 5}], `+twoModes+`}
third: {kind: targets, `+twoModes+`}
sample: {from: [first, second, third], samplers: [am], iterations: 2, `+tuning+`}`)
	var got []string
	for _, row := range r.rows("sample") {
		got = append(got, strings.TrimSpace(fmt.Sprintln(row["target"], row["case"], row["a"], row["b"], row["shape"], row["sampler"])))
	}
	want := []string{
		"first a=1,b=2 1 2 <nil> am", "first a=1,b=7 1 7 <nil> am", "first a=0.5,b=1 0.5 1 <nil> am", "first a=0.5,b=7 0.5 7 <nil> am",
		"second shape=wide,a=3 3 <nil> wide am", "second shape=thin,a=4 4 <nil> thin am", "second a=5 5 <nil> <nil> am",
		"third <nil> <nil> <nil> <nil> am",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the keys\n%s", strings.Join(got, "\n"))
	}
}
