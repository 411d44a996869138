package gate

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
)

// sameSeed returns a run of one case, whose first series is of the given metric.
func sameSeed(metric string, replicates int) *Run {
	run := simulate(rand.New(rand.NewPCG(5, 6)), squared, 1, replicates)
	run.Series[0].Metric = metric
	return run
}

func TestVerdicts(t *testing.T) {
	times := func(factor float64) shape { return func(x float64) float64 { return factor * x } }
	for name, c := range map[string]struct {
		metric     string
		replicates int
		change     shape
		want       Verdict
	}{
		"error up":          {"error", 200, times(1.01), Regressed},
		"error down":        {"error", 200, times(0.99), Improved},
		"score up":          {"score", 200, times(1.01), Improved},
		"score down":        {"score", 200, times(0.99), Regressed},
		"estimate up":       {"estimate", 200, times(1.01), Regressed},
		"estimate down":     {"estimate", 200, times(0.99), Regressed},
		"steady shift":      {"estimate", 200, func(x float64) float64 { return x + 0.001 }, Regressed},
		"rounding":          {"error", 200, times(1 + 1e-14), Unchanged},
		"one, rounding":     {"error", 1, times(1 + 1e-14), Unchanged},
		"one, even better":  {"error", 1, times(0.5), Untested},
		"too few to notice": {"error", 3, times(1.01), Agrees},
		"infinite":          {"error", 5, times(math.Inf(1)), Inconclusive},
		"all null":          {"error", 200, times(math.NaN()), Regressed},
		"bias up":           {"bias", 200, times(1.01), Regressed},
		"bias down":         {"bias", 200, times(0.99), Improved},
		"bias across zero":  {"bias", 200, times(-2), Regressed},
		"score collapses":   {"score", 3, times(1e-4), Inconclusive},
		"error collapses":   {"error", 3, times(1e-4), Agrees},
		"no direction":      {"acceptance", 200, times(2), Moved},
		"no direction, one": {"acceptance", 1, times(2), Moved},
	} {
		report := compare(sameSeed(c.metric, c.replicates), transform(sameSeed(c.metric, c.replicates), c.change))
		if got := report.findings()[0].Verdict; got != c.want || c.want.Fails() != (len(report.Failures()) == 1) {
			t.Errorf("%s: %s, want %s\n%s", name, got, c.want, report.Text())
		}
	}
}

func TestChosenMetricsAloneFail(t *testing.T) {
	for metric, want := range map[string]Verdict{"acceptance": Regressed, "error": Moved} {
		doubled := transform(sameSeed(metric, 200), func(x float64) float64 { return 2 * x })
		if got := compare(sameSeed(metric, 200), doubled, "acceptance").Cells[0].Verdict; got != want {
			t.Errorf("%s: %s, want %s", metric, got, want)
		}
	}
}

func TestValuesThatAreNotFiniteAreCountedApart(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		spoilt := func(from, to float64) *Run {
			return transform(sameSeed("error", 200), func(x float64) float64 {
				if from < x && x < to {
					return bad
				}
				return x
			})
		}
		if failures := compare(spoilt(0, 0.1), spoilt(0.1, 0.45)).Failures(); len(failures) > 0 {
			t.Errorf("%v about as often: %+v", bad, failures)
		}
		if failures := compare(spoilt(0, 0.1), spoilt(0, 1)).Failures(); len(failures) != 1 || failures[0].Metric != "error not finite" {
			t.Errorf("%v more often: %+v", bad, failures)
		}
	}
}

func review(label, trouble string, count, replicates int) Review {
	return Review{Key: Key{Case: label, Sampler: "a"}, Replicates: replicates, Troubled: map[string]Share{trouble: {count, replicates}}}
}

func TestHealth(t *testing.T) {
	for _, c := range []struct {
		trouble       string
		before, after Share
		want          Verdict
	}{
		{"stuck", Share{0, 200}, Share{20, 200}, Regressed},
		{"stuck", Share{0, 200}, Share{6, 200}, Inconclusive},
		{"stuck", Share{0, 200}, Share{1, 200}, Agrees},
		{"stuck", Share{0, 2}, Share{2, 2}, Inconclusive},
		{"stuck", Share{200, 200}, Share{200, 200}, Unchanged},
		{"stuck", Share{200, 200}, Share{0, 200}, Improved},
		{"disagreeing", Share{30, 100}, Share{310, 1000}, Agrees},
		{"disagreeing", Share{30, 100}, Share{60, 100}, Regressed},
		{"unconverged", Share{0, 1}, Share{1, 1}, Inconclusive},
		{"failed", Share{0, 200}, Share{1, 200}, Regressed},
		{"failed", Share{10, 200}, Share{12, 200}, Agrees},
		{"failed", Share{10, 200}, Share{40, 200}, Regressed},
	} {
		baseline, candidate := emptyRun(), emptyRun()
		baseline.Reviews = []Review{review("", c.trouble, c.before.Count, c.before.Of)}
		candidate.Reviews = []Review{review("", c.trouble, c.after.Count, c.after.Of)}
		if got := compare(baseline, candidate).Health; len(got) != 1 || got[0].Verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAFewStuckChainsInEveryCaseAddUp(t *testing.T) {
	baseline, candidate := emptyRun(), emptyRun()
	for label := range strings.SplitSeq("abcdefghij", "") {
		baseline.Reviews = append(baseline.Reviews, review(label, "stuck", 0, 100))
		candidate.Reviews = append(candidate.Reviews, review(label, "stuck", 2, 100))
	}
	if got := compare(baseline, candidate).Failures(); len(got) != 1 || got[0].Case != allCases {
		t.Errorf("got %+v", got)
	}
}

func TestReplicatesThatDisagree(t *testing.T) {
	for _, c := range []struct {
		replicates    int
		before, after float64
		fails         bool
	}{
		{200, 1.002, 1.5, true}, {200, 0.9999, 1.5, true}, {2, 1.002, math.Inf(1), true},
		{2, 1.002, 1.5, false}, {30, 1.08, 3.4, false}, {200, 1.0001, 1.1, false}, {200, math.Inf(1), math.Inf(1), false},
	} {
		baseline, candidate := emptyRun(), emptyRun()
		baseline.Reviews, candidate.Reviews = []Review{{Replicates: c.replicates, Rhat: c.before}}, []Review{{Replicates: c.replicates, Rhat: c.after}}
		if got := compare(baseline, candidate).Failures(); (len(got) > 0) != c.fails {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestSlowdownIsJudgedOnOneClock(t *testing.T) {
	cell := func(label string, wall bool, seconds float64, steps int64) results.CellTime {
		return results.CellTime{Cell: results.Cell{Case: label}, Wall: wall, Shards: []results.ShardTime{{Seconds: seconds, Steps: steps}}}
	}
	timed := func(cells ...results.CellTime) results.Manifest {
		return results.Manifest{Times: []results.Time{{Seconds: 50, Steps: 1e9}}, CellTimes: cells}
	}
	cheap, dear := cell("cheap", false, 1, 1e9), cell("dear", false, 9, 1e9)
	for name, c := range map[string]struct {
		baseline, candidate results.Manifest
		limit               float64
		want                string
	}{
		"no limit":        {timed(cheap), timed(cell("cheap", false, 2, 1e9)), 0, "CPU ns per step; baseline 1; candidate 2; change +100%; verdict not gated"},
		"slower":          {timed(cheap), timed(cell("cheap", false, 2, 1e9)), 1.5, "verdict regressed; detail the limit is +50%"},
		"a new cell":      {timed(cheap), timed(cheap, dear), 1.5, "baseline 1; candidate 1; change +0%; verdict within limit"},
		"more of one":     {timed(cheap, dear), timed(cheap, cell("dear", false, 90, 1e10)), 1.5, "baseline 5; candidate 5;"},
		"no cells' times": {timed(), timed(cheap), 1.5, "with metrics; baseline 50; candidate 50;"},
		"slower tasks":    {results.Manifest{Times: []results.Time{{Seconds: 5, Steps: 1e9}}}, timed(cheap), 1.5, "verdict inconclusive"},
		"another clock":   {timed(cell("cheap", true, 1, 1e9)), timed(cheap), 1.5, "verdict untestable"},
	} {
		got := compareTimes(c.baseline, c.candidate, nil, c.limit)
		if len(got) != 1 || !strings.Contains(describe(got[0], keyFields)+"; "+describe(got[0], resultFields), c.want) {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

func TestAConstantNeedsEnoughReplicates(t *testing.T) {
	for replicates, want := range map[int]Verdict{4: Untested, 30: Improved} {
		constant := func(value float64) *Run {
			return transform(sameSeed("error", replicates), func(float64) float64 { return value })
		}
		if got := compare(constant(1001), constant(501)).Cells[0].Verdict; got != want {
			t.Errorf("%d replicates: %s, want %s", replicates, got, want)
		}
	}
}

func TestOnlyStagesOnAMetricsPathAreMeasured(t *testing.T) {
	measured := measuredStages(results.Experiment{Stages: []results.Stage{
		{Name: "targets"}, {Name: "sample", From: []string{"targets"}}, {Name: "aside", From: []string{"targets"}},
		{Name: "errors", Kind: results.Metrics, From: []string{"sample"}},
		{Name: "summary", From: []string{"errors"}}, {Name: "published", From: []string{"summary"}},
	}})
	for _, name := range []string{"published", "summary", "errors", "sample", "targets", "aside"} {
		if measured[name] != (name != "aside") {
			t.Errorf("%s: measured is %v", name, measured[name])
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b>"a"|&`
	report := compare(sameSeed(name, 5), sameSeed("error", 5), name)
	if markdown := report.Markdown(); !strings.Contains(markdown, `\<b\>"a"\|\&`) {
		t.Errorf("the name is markup in\n%s", markdown)
	}
	text, err := report.JUnit()
	var suite junitSuite
	if err != nil || xml.Unmarshal(text, &suite) != nil || suite.Failures != 1 || suite.Tests != 3 ||
		!strings.Contains(suite.Cases[1].Name, name) || suite.Cases[1].Failure == nil {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestDifferencesKeepSecrets(t *testing.T) {
	stage := func(secret string, number int) results.Stage {
		return results.Stage{Name: "targets", Settings: fmt.Appendf(nil, `[{"case": "", "model": {"kind": "program", "settings": {
			"command": ["model", "--key=%[1]s"], "url": "http://model.invalid/?key=%[1]s", "timeout": %[2]d,
			"env": [{"name": "KEY", "value": "%[1]s"}, {"name": "kind", "value": "%[1]s"}], "config": {"pin": 987%[2]d}}}}]`, secret, number)}
	}
	report := Report{Differences: settingDifferences(stage("hunter2", 1), stage("hunter3", 2), nil)}
	text := strings.Join(strings.Fields(report.Text()), " ")
	for want, shown := range map[string]bool{"model.env.KEY": true, "model.command": true, "model.timeout 1 2": true, "hunter": false, "987": false} {
		if strings.Contains(text, want) != shown {
			t.Errorf("%q: want shown %v in\n%s", want, shown, report.Text())
		}
	}
}
