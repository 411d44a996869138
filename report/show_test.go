package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func show(t *testing.T, dir, name string, format Format) string {
	t.Helper()
	var out strings.Builder
	run, err := results.Open(dir)
	must(t, err)
	must(t, Show(&out, run, name, Options{Format: format}))
	return out.String()
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no\n%s\nin\n%.3000s", part, got)
		}
	}
}

func TestCompareView(t *testing.T) {
	f := newFixture(t)
	f.compared("d=2", "roadrunner", 0.024601, 0.00112, 0.021, "agrees")
	f.compared("d=2", "rapt", 0.18049, 0.0107, 0.136, "higher")
	f.compared("d=10", "rapt", 0.01012, 0.00045, 0.0105, "agrees")
	dir := f.publish()
	wantText(t, show(t, dir, "published", Table), `published: 1000 × mean squared_error of x1

         roadrunner                rapt
target         mean ref. verdict           mean ref. verdict
------   -----------------------   -------------------------
d=2      24.6 ± 1.1   21 agrees      180 ± 11    136 higher
d=10                               10.12 ± 0.45 10.5 agrees
`, "over 500 replicates", "2 of 3 agree with the reference (ref.), 1 higher.")
	wantText(t, show(t, dir, "published", Markdown), `
| target | roadrunner | ref. | verdict | rapt | ref. | verdict |
| :-- | --: | --: | :-- | --: | --: | :-- |
| d=2 | 24.6 ± 1.1 | 21 | agrees | 180 ± 11 | 136 | **higher** |
`)
}

func TestAggregateViewShowsTheLastIterationAndPairedDifferences(t *testing.T) {
	f := newFixture(t)
	f.plan.Experiment.Stages[0].Settings = []byte(`{"baseline": "rwm"}`)
	f.add("summary", "d=2", "am", []any{10, "acceptance", "", 7, 1, 0.9, 0.1, 0.3, 0.1}, []any{100, "acceptance", "", 7, 1, 0.25, 0.012, -0.1, 0.004})
	f.add("summary", "d=2", "rwm", []any{100, "acceptance", "", 8, 0, 0.35, 0.013, null, null})
	wantText(t, show(t, f.publish(), "summary", Table),
		"mean         minus rwm", "d=2      0.250 ± 0.012  -0.1000 ± 0.0040   0.350 ± 0.013\n",
		"over 7 to 8 replicates", "1 in all, in 1 of the cells", "at the last iteration")
}

func TestAggregateViewOfOneSamplerPutsMetricsAcross(t *testing.T) {
	f := newFixture(t)
	f.add("summary", "", "am",
		[]any{9, "estimate", "mu", 1, 0, 4.41234, null, null, null}, []any{9, "estimate", "tau", 1, 0, 3.6, null, null, null},
		[]any{9, "rhat", "mu", 1, 0, 1.00123, null, null, null}, []any{9, "rhat", "tau", 0, 0, null, null, null, null})
	got := show(t, f.publish(), "summary", Markdown)
	wantText(t, got, "| variable | estimate | rhat |", "| mu | 4.412 | 1.001 |", "| tau | 3.6 | n/a |", "from one replicate")
}

func TestLongTablesAreCutForPeopleOnly(t *testing.T) {
	f := newFixture(t)
	f.table("metrics", "metrics", "metrics", table.NewSchema(column.Replicate))
	var rows [][]any
	for i := range 5000 {
		rows = append(rows, []any{i})
	}
	f.add("metrics", "d=2", "am", rows...)
	for i := range 70 {
		f.compared(fmt.Sprint("d=", i), "am", 1, 0.1, 1, "agrees")
	}
	f.compared("last", "am", 2, 0.1, 1, "higher")
	dir := f.publish()
	wantText(t, show(t, dir, "metrics", Table), "Only 40 of 5000 rows")
	wantText(t, show(t, dir, "published", Table), "Only 40 of 71 rows", "\nlast ")
	wantText(t, show(t, dir, "metrics", CSV), "\ntargets,d=2,am,4999\n")
	wantText(t, show(t, dir, "", CSV), "table,stage,kind,rows\n", "metrics,metrics,metrics,5000\n")
}

func TestExportsKeepEveryDigitAndNull(t *testing.T) {
	f := newFixture(t)
	f.add("summary", "", "am", []any{nil, "m", "", 1, 0, -0.1234567890123456, null, 1e6, math.Inf(1)})
	dir := f.publish()
	wantText(t, show(t, dir, "summary", CSV), "\ntargets,,am,,m,,1,0,-0.1234567890123456,,1000000,Inf\n")
	wantText(t, show(t, dir, "summary", JSON), `"iteration":null`, `"mean":-0.1234567890123456,"mcse":null,"difference":1000000,"difference_mcse":"Infinity"}`)
	wantText(t, show(t, dir, "published", JSON), "[\n]\n")
	wantText(t, show(t, dir, "published", Table), "no rows")
}

func TestUsersTextStaysText(t *testing.T) {
	dir := hostileRun(t)
	records, err := csv.NewReader(strings.NewReader(show(t, dir, "summary", CSV))).ReadAll()
	must(t, err)
	if got := records[1][1]; got != "'"+hostile {
		t.Errorf("CSV has %q", got)
	}
	var objects []struct{ Case string }
	must(t, json.Unmarshal([]byte(show(t, dir, "summary", JSON)), &objects))
	if len(objects) != 2 || objects[0].Case != hostile {
		t.Errorf("JSON has %q", objects)
	}
	wantText(t, show(t, dir, "published", Table), `語]\x1b[2J\n`)
	wantText(t, show(t, dir, "published", Markdown), `\<script\>alert("x")\</script\> \& 'q' \| \*b\* \_i\_ \$\\input{x}`)
	wantText(t, show(t, dir, "published", LaTeX), `\$$\backslash$input\{x\}\%\#\~{}\^{} {[}\'{e} $\theta$ {[}U+8A9E]`)
}

func TestWideSheetsFoldBetweenGroups(t *testing.T) {
	s := sheet.Sheet{Labels: 1, Columns: slices.Concat(wordColumns("key"), meanColumns("", "mean"), meanColumns("", "mean")), Rows: [][]sheet.Cell{cells("k", "1.5", "± 1", "2.5", "± 2")}}
	if got := sheet.Text([]sheet.Sheet{s}, 15); got != "key     mean\n---  -------\nk    1.5 ± 1\n\nkey     mean\n---  -------\nk    2.5 ± 2\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestDigits(t *testing.T) {
	for _, c := range []struct {
		mean, mcse float64
		want       string
	}{
		{24.601, 1.12, "24.6± 1.1"}, {1.23456, 0.0996, "1.23± 0.10"}, {12345.6, 234.5, "12346± 234"},
		{-0.0004, 0.25, "0.00± 0.25"}, {1001, 0, "1001"}, {123456, null, "123456"}, {0.9995957, 9.1e-7, "0.9996± 0.0000"}, {2000.12345, 1e-5, "2000.123± 0.000"},
		{1.234e-9, 5.6e-11, "1.234e-09± 5.6e-11"}, {3.21e20, 1.1e19, "3.21e+20± 1.1e+19"},
		{null, null, "n/a"}, {math.Inf(1), null, "+Inf"},
	} {
		if value, plusMinus := withError(c.mean, c.mcse, c.mean); value+plusMinus != c.want {
			t.Errorf("%g ± %g: got %q %q, want %q", c.mean, c.mcse, value, plusMinus, c.want)
		}
	}
}

func TestScaleComesFromTheData(t *testing.T) {
	for want, means := range map[scale][]float64{0: {0.001, 0.002, 50}, 3: {0.01, 0.03, 0.2}, 6: {null, 0, -2e-6}} {
		var rows []finished.Estimate
		for _, mean := range means {
			rows = append(rows, finished.Estimate{Mean: mean})
		}
		if got := scaleOf(rows); got != want {
			t.Errorf("%v: got 1e%d, want 1e%d", means, got, want)
		}
	}
}
