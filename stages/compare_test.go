package stages

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

const compared = paired + "compare: {from: aggregate, against: reference.csv}"

func TestCompareTestsTheRowsThatMatch(t *testing.T) {
	dir := t.TempDir()
	ours := runIn(t, dir, paired).rows("aggregate").where(row{"a": 2, "iteration": 20, "variable": "x1"})
	mean, mcse := ours.numbers("mean"), ours.numbers("mcse")
	writeFile(t, dir, "reference.csv", fmt.Sprintf(`A,Sampler,metric,variable,mean,mcse,replicates,source
2.0,AM,Estimate,x1,%v,%v,,p. 3
2,rwm,estimate,x1,%v,,347,p. 4
2,rwm,concordance,,0.5,0.1,,
3,am,estimate,x1,0,1,,
2,am,estimate,x3,0,1,,
`, mean[0]-mcse[0]*2.5, mcse[0]*0.75, mean[1]+mcse[1]*10))
	r := runIn(t, dir, compared)
	got := r.rows("compare")
	near(t, "z", got.numbers("z"), 2, -5, math.NaN())
	near(t, "iteration", got.numbers("iteration"), 20, 20, 20)
	if got[0]["verdict"] != "agrees" || got[1]["verdict"] != "lower" || got[2]["verdict"] != nil || r.summary.Failures.Count != 0 {
		t.Errorf("got %v", got)
	}
	notes := r.plan.Notes()
	if len(notes) != 2 || !strings.Contains(notes[0], "reference.csv:5") || !strings.Contains(notes[0], "2 of the 5 reference rows match no result") || !strings.Contains(notes[1], `"source"`) {
		t.Errorf("got the notes %q", notes)
	}
}

func TestAReferenceMayNameIterationsAndLeaveOutKeys(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "reference.csv", "iteration;metric;mean;mcse\n1e1;estimate;0,4;0\n")
	got := runIn(t, dir, compared).rows("compare")
	if len(got) != 8 || len(got.where(row{"iteration": 10, "reference": 0.4})) != 8 {
		t.Errorf("got %v, want both variables of all four cells", got)
	}
}

func TestAReferenceMayComeFromRAndHoldNulls(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "reference.csv", "metric,variable,mean,mcse,replicates,q05\nconcordance,NA,1,NA,9,0\nestimate,x1,,,0,\n")
	if r := runIn(t, dir, compared); len(r.rows("compare").where(row{"metric": "concordance"})) != 4 || len(r.rows("compare")) != 4 || r.plan.Notes() != nil {
		t.Errorf("got %v and the notes %q", r.rows("compare"), r.plan.Notes())
	}
}

func TestBadReferencesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"metric,mean\nestimate,1":                              "this mean has no error",
		"metric,mean,mcse\nestimate,,1":                        "no row has a mean",
		"metric,value,mcse\nestimate,1,1":                      `no column "mean"`,
		"sampler,mean,mcse\nam,1,1":                            `no column "metric"`,
		"metric,mean,mcse\nestimate,1,-1":                      "negative",
		"metric,mean,replicates\nestimate,1,2.5":               "whole number",
		"a,metric,mean,mcse\none,estimate,1,1":                 "reference.csv:2",
		"smapler,metric,mean,mcse\nam,sd,1,1\nrwm,sd,1,1":      `no key is named "smapler"`,
		"a,metric,mean,mcse\n1,sd,1,1\n2,sd,1,1\n1.0,sd,2,1\n": "an earlier row has the same key",
	} {
		dir := t.TempDir()
		writeFile(t, dir, "reference.csv", text)
		if _, err := planText(dir, compared); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

// disagreements runs a shared example, with its text edited, against a shared reference.
func disagreements(t *testing.T, example string, rows int, edits ...string) rowList {
	path := testenv.Path(t, "examples/"+example+".yaml")
	text := strings.NewReplacer(edits...).Replace(string(must(os.ReadFile(path))(t)))
	text += fmt.Sprintf("  checked: {kind: compare, from: summary, against: %q}\n", must(filepath.Abs(testenv.Path(t, "reference/"+example+".csv")))(t))
	dir := t.TempDir()
	writeFile(t, dir, "table-published.csv", string(must(os.ReadFile(testenv.Path(t, "examples/table-published.csv")))(t)))
	checked := runIn(t, dir, text).rows("checked")
	if len(checked) != rows {
		t.Fatalf("%d rows were compared, want %d", len(checked), rows)
	}
	return append(checked.where(row{"verdict": "higher"}), append(checked.where(row{"verdict": "lower"}), checked.where(row{"verdict": nil})...)...)
}

func TestAllSixSamplersAgreeWithTheReferenceTable(t *testing.T) {
	if got := disagreements(t, "table", 60, "      rapt: {}\n", "      rapt: {}\n      am: {}\n      rwm: {}\n"); len(got) > 0 {
		t.Errorf("these disagree: %v", got)
	}
	onlyRAPT := []string{"      roadrunner: {}\n", "", "      roadrunner2: {kind: roadrunner, reassign: true}\n", "", "      raptor: {}\n", ""}
	if got := disagreements(t, "table", 10, append(onlyRAPT, "rapt: {}", "rapt: {global_weight: 0.95}")...); len(got) == 0 {
		t.Error("a sampler with the wrong global weight agrees")
	}
}

func TestRobustnessAgreesWithItsReference(t *testing.T) {
	if got := disagreements(t, "robustness", 24); len(got) > 0 {
		t.Errorf("these disagree: %v", got)
	}
	if got := disagreements(t, "robustness", 24, "replicates: 1000", "replicates: 100", "roadrunner: {", "roadrunner: {kind: rapt, "); len(got.where(row{"metric": "concordance"})) != 3 {
		t.Errorf("with a plane that never moves, only these disagree: %v", got)
	}
}

func TestAsymptoticErrorsFall(t *testing.T) {
	text := string(must(os.ReadFile(testenv.Path(t, "examples/asymptotic.yaml")))(t))
	must(planText(".", text))(t)
	r := runStages(t, strings.NewReplacer("iterations: 100000", "iterations: 10000", "      - {d: 50, far: 1, s: 1, t0: 5000}\n", "").Replace(text))
	errors := r.rows("summary").where(row{"d": 5, "sampler": "roadrunner", "variable": "x1"}).numbers("mean")
	if len(errors) != 40 || !(errors[39] < errors[15]/5) {
		t.Errorf("the squared errors are %v", errors)
	}
}
