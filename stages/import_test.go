package stages

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

func TestImportedDrawsGiveTheMetricsOfTheirChains(t *testing.T) {
	const text = `
targets: {grid: {a: [1, 2]}, model: {kind: normal_mixture, dimension: 2, components: [{weight: 0.3, mean: -a}, {weight: 0.7, mean: 1}]}}
rwm: {from: targets, %s, keep: {draws: true%s}}
metrics: {from: rwm, measure: [estimate, sd, last, squared_error, log_density, rhat, ess_bulk, ks, weight_error, switches]}`
	dir := t.TempDir()
	sampled := runIn(t, dir, fmt.Sprintf(text, "kind: sample, samplers: {rwm: {covariance: 2}}, replicates: 3, chains: 2, iterations: 200", ""))
	parts := must(filepath.Glob(filepath.Join(dir, "out", "rwm_draws", "*.parquet")))(t)
	imported := runStages(t, fmt.Sprintf(text, "kind: import, file: "+parts[0], ", thin: 7, replicates: 2"))
	for _, name := range []string{"metrics", "rwm"} {
		if got, want := fmt.Sprint(imported.rows(name)), fmt.Sprint(sampled.rows(name)); got != want {
			t.Errorf("the imported %s is\n%s\nwant\n%s", name, got, want)
		}
	}
	kept := imported.rows("rwm_draws")
	if want := sampled.rows("rwm_draws").where(row{"a": 2, "replicate": 1, "chain": 2, "iteration": 198}); len(kept) != 2*2*2*14 || fmt.Sprint(kept[len(kept)-1:]) != fmt.Sprint(want) {
		t.Errorf("%d draws are kept, and the last is %v, not %v", len(kept), kept[len(kept)-1], want)
	}
}

const importText = `
targets: {%s model: {kind: test_named}}
stan: {kind: import, from: targets, file: draws.csv, %s}
metrics: {from: stan, measure: [estimate, last, acceptance, jump_distance, evaluations]}
summary: {kind: aggregate, from: metrics}`

func TestImportSortsTheDrawsAndDerivesVariables(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "draws.csv", "# model = m\n# flags = --name=\"m\"\nreplicate,chain,draw,scale,z.1,z.2,lp__\n# Diagonal:\n# 1, 1, 1\n1,0,3,4,0,1,x\n#\n1,0,0,9,9,9,x\n1,0,1,1,0,1,x\n1,0,2,1,0,1,x\n")
	r := runIn(t, dir, fmt.Sprintf(importText, "", "burn_in: 0"))
	near(t, "the metrics", r.rows("metrics").where(row{"sampler": "stan", "replicate": 1, "iteration": 3}).numbers("value"), 2, 0, 1, 4, 4, 0, 1, 8, 0.5, 4.5, math.NaN())
	near(t, "the failed replicates", r.rows("summary").where(row{"metric": "acceptance"}).numbers("failed"), 1)
	if notes := r.plan.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "lacks 1") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAVariableNeverTakesTheDrawsOfOneThatIsSpelledAlike(t *testing.T) {
	const text = `
targets:
  grid: {R: [5]}
  model: {kind: formula, parameters: {r: {}, z: {size: 1}, Z: {size: 1}}, derived: {z_1: 10 * r}, density: ["r ~ normal(0, R)", "z ~ normal(0, 1)", "Z ~ normal(0, 1)"]}
stan: {kind: import, from: targets, file: draws.csv}
metrics: {from: stan, measure: [%s}`
	dir := t.TempDir()
	writeFile(t, dir, "draws.csv", "Z.1,z.1,r\n3,2,1\n3,2,1\n")
	near(t, "the means", runIn(t, dir, fmt.Sprintf(text, "estimate]")).rows("metrics").numbers("value"), 1, 2, 3, 10)
	if _, err := planText(dir, fmt.Sprintf(text, "ks], reference: draws.csv")); err == nil || !strings.Contains(err.Error(), `no column "z_1"`) {
		t.Errorf("a reference without z_1 gives %v", err)
	}
	writeFile(t, dir, "draws.csv", "z.1,r\n2,1\n")
	if _, err := planText(dir, fmt.Sprintf(text, "estimate]")); err == nil || !strings.Contains(err.Error(), `no column "Z[1]"`) {
		t.Errorf("a file without Z gives %v", err)
	}
}

func TestBadFilesOfDrawsAreRefused(t *testing.T) {
	const header = "chain,iteration,scale,z[1],z[2]\n"
	for file, want := range map[string]string{
		"scale,z[1]\n1,0\n":                                `draws.csv:1:1: no column "z[2]"`,
		header + "1,1,1,0,0\n1,2,1,,0\n":                   "draws.csv:3:7: row 2, column \"z[1]\": the cell is empty",
		header + "1,1,1,0,0\n1,2,-0.5,0,0\n":               "draws.csv:3:5: row 2, column \"scale\": -0.5 lies outside",
		header + "1,1,1,0,0\n1,1,2,0,0\n":                  "draws.csv:3:3: row 2, column \"iteration\": row 1 has the same",
		header + "1,1,1,0,0\n1,2,1,0,0\n2,1,1,0,0\n":       "draws.csv:4:1: row 3, column \"chain\": this chain ends after 1 draws",
		header + "1.5,1,1,0,0\n":                           "draws.csv:2:1: row 1, column \"chain\": 1.5 is not a whole number",
		header + "1,1,1,0,0\n#N/A,2,1,0,0\n":               "draws.csv:3:1: row 2",
		"sampler,scale,z[1],z[2]\nam,1,0,0\nrwm,1,0,0\n":   "draws.csv:3:1: row 2, column \"sampler\": the file has draws of both",
		"case,scale,z[1],z[2]\na=1,1,0,0\na=2,1,0,0\n":     "would be pooled",
		"target,scale,z[1],z[2]\none,1,0,0\ntwo,1,0,0\n":   `whose target is "targets"`,
		"replicate,scale,z[1],z[2]\n0,1,0,0\n1e12,1,0,0\n": "from 0 to 9999999",
	} {
		dir := t.TempDir()
		writeFile(t, dir, "draws.csv", file)
		if _, err := planText(dir, fmt.Sprintf(importText, "", "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", file, err, want)
		}
	}
	dir := t.TempDir()
	writeFile(t, dir, "draws.csv", "x1\n0\n")
	const grid = "targets: {grid: {m: [1, 2]}, model: {kind: normal, dimension: 1, mean: m}}\nimport: {from: targets, file: draws.csv}"
	if _, err := planText(dir, grid); err == nil || !strings.Contains(err.Error(), "would get the same draws") {
		t.Errorf("one file for two targets gives %v", err)
	}
}
