package stages

import (
	"strings"
	"testing"
)

const bySite = `
targets: {model: {kind: formula, data: d.csv, parameters: {a: {size: 3, upper: 25}, m: {}}, density: ["m ~ normal(0, 1)", "y ~ normal(a[site], 0.1)"]}}
sample: {from: targets, replicates: 2, iterations: 400, keep: {draws: true}}
anneal: {from: targets, iterations: 2000, polish: true}
metrics: {from: sample, measure: [estimate, acceptance]}
aggregate: {from: metrics}
compare: {from: aggregate, against: reference.csv}
`

func TestTablesLabelVariablesWithTheirGroups(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "d.csv", "site,y\nsite1,1\nsite2,2\nsite10,30\n")
	writeFile(t, dir, "reference.csv", "metric,variable,variable_label,mean,mcse\nestimate,a[2],site10,25,1\nestimate,a[3],site3,2,1\nestimate,m,,0,1\n")
	r := runIn(t, dir, bySite)
	labels := map[any]any{"a[1]": "site1", "a[2]": "site10", "a[3]": "site2"}
	for name, want := range map[string]int{"sample": 1, "sample_labels": 4, "anneal_labels": 4, "metrics": 10, "aggregate": 5, "compare": 2} {
		rows := r.rows(name)
		for _, each := range rows {
			if each["variable_label"] != labels[each["variable"]] {
				t.Errorf("%s has the row %v", name, each)
			}
		}
		if len(rows) != want {
			t.Errorf("%s has %d rows, want %d", name, len(rows), want)
		}
	}
	if warnings := strings.Join(r.summary.Warnings.First, "\n"); !strings.Contains(warnings, "that of a[2] (site10) in") {
		t.Errorf("no warning has the label of the estimate on its bound:\n%s", warnings)
	}
}
