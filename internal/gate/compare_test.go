package gate

import (
	"encoding/xml"
	"math"
	"math/rand/v2"
	"slices"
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
		"infinite":          {"error", 5, times(math.Inf(1)), Untested},
		"all null":          {"error", 200, times(math.NaN()), Missing},
	} {
		report := Compare(sameSeed(c.metric, c.replicates), transform(sameSeed(c.metric, c.replicates), c.change), 0)
		i := slices.IndexFunc(report.Cells, func(f Finding) bool { return f.Sampler == "a" })
		if got := report.Cells[i].Verdict; got != c.want || c.want.Fails() != (len(report.Failures()) == 1) {
			t.Errorf("%s: %s, want %s\n%s", name, got, c.want, report.Text())
		}
	}
}

func TestWhatFailsBesidesAWorseMean(t *testing.T) {
	for want, damage := range map[string]func(*Run){
		"sampler b; metric estimate; baseline":             func(r *Run) { r.Series = r.Series[:1] },
		"metric share failed; baseline 0.1; candidate 0.2": func(r *Run) { r.Failed[0].Value = 0.2 },
		"table draws; verdict untestable":                  func(r *Run) { r.Tables[1].Digest = "other" },
		"table draws; verdict missing":                     func(r *Run) { r.Tables = r.Tables[:1] },
		"change +60%; verdict regressed":                   func(r *Run) { r.Times[0].Value = 160 },
		"metric error is null; baseline 0; candidate 0.25": func(r *Run) {
			for replicate := range 50 {
				r.Series[0].set(replicate, math.NaN())
			}
		},
	} {
		runs := [2]*Run{sameSeed("error", 200), transform(sameSeed("error", 200), math.Abs)}
		for _, r := range runs {
			r.Tables = append(r.Tables, Table{Name: "draws"})
			r.Failed, r.Times = []Amount{{Key{Metric: "share failed"}, 0.1}}, []Amount{{Value: 100}}
		}
		if failures := Compare(runs[0], runs[1], 1.5).Failures(); len(failures) > 0 {
			t.Fatalf("undamaged runs fail: %v", failures)
		}
		damage(runs[1])
		failures := Compare(runs[0], runs[1], 1.5).Failures()
		if len(failures) != 1 || !strings.Contains(describe(failures[0], slices.Concat(keyFields, resultFields)), want) {
			t.Errorf("got %+v, want one with %q", failures, want)
		}
	}
}

func TestAConstantNeedsEnoughReplicates(t *testing.T) {
	for replicates, want := range map[int]Verdict{4: Untested, 30: Improved} {
		constant := func(value float64) *Run {
			return transform(sameSeed("error", replicates), func(float64) float64 { return value })
		}
		if got := Compare(constant(1001), transform(constant(501), math.Abs), 0).Cells[0].Verdict; got != want {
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
	report := Compare(sameSeed(name, 5), transform(sameSeed("error", 5), math.Abs), 0)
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
