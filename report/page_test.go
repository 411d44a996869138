package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/figures"
)

var badCoordinate = regexp.MustCompile(`<(path|text)[^>]*(NaN|Inf)`)

// write returns the page, once it has checked that every figure is well-formed XML with finite coordinates, and has its PDF.
func write(t *testing.T, dir string) string {
	t.Helper()
	run, err := results.Open(dir)
	must(t, err)
	drawn, err := Draw(run)
	must(t, err)
	must(t, run.Derive(dir, drawn.Files()))
	count := drawn.Figures()
	files, err := filepath.Glob(filepath.Join(dir, FigureFolder, "*.svg"))
	must(t, err)
	for _, file := range files {
		svg, pdf := read(t, file), read(t, strings.TrimSuffix(file, "svg")+"pdf")
		for decoder := xml.NewDecoder(strings.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || badCoordinate.MatchString(svg) || !strings.HasPrefix(pdf, "%PDF") {
			t.Errorf("%s is broken: %v, %q", file, err, badCoordinate.FindString(svg))
		}
		err = nil
	}
	page := read(t, filepath.Join(dir, PageName))
	if inline := strings.Count(page, "<svg"); inline != 2*count || len(files) != count {
		t.Errorf("%d figures, %d in the page, %d files", count, inline, len(files))
	}
	return page
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestPageKeepsUsersTextAsText(t *testing.T) {
	page := write(t, hostileRun(t))
	wantText(t, page, `id="figure-published-squared_error"`, `id="figure-summary-squared_error"`, "&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt; &amp; &#39;q&#39;")
	if strings.Contains(page, "<script") {
		t.Error("the page has a script")
	}
}

func TestFiguresSurviveOddValues(t *testing.T) {
	for _, values := range [][2]float64{{0, 0}, {null, null}, {math.Inf(1), 1}, {-1e300, 1e300}, {1e-300, 1e300}, {1e-320, 1}, {-1e308, 1e308}, {1e9, 1e9 + 1e-6}} {
		t.Run(fmt.Sprint(values), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.plan.Experiment.Metrics = map[string]string{"squared_error": "lower"}
			f.plan.Experiment.Stages = append(f.plan.Experiment.Stages, results.Stage{Name: "s", Kind: "sample"})
			f.table("s_draws", "s", "sample", table.NewSchema(column.Replicate, column.Chain, column.Iteration, table.Float("a"), table.Float("b")))
			for i, x := range values {
				f.compared(fmt.Sprint(i), "am", x, math.Abs(x), values[1], "higher")
				f.add("summary", fmt.Sprint(i), "am", []any{10, "squared_error", "x1", 1, 0, values[0], null, null, null})
				f.add("s_draws", "", "am", []any{0, 1, i + 1, x, x})
			}
			write(t, f.publish())
		})
	}
}

func TestFiguresGetSafeAndDistinctNames(t *testing.T) {
	f := figures.Figure{Name: "../New"}
	if first, second := fileName(f, nil), fileName(f, []string{"new"}); first != "new" || second != "new_2" {
		t.Errorf("the names are %q and %q", first, second)
	}
}

func TestTheRecipeHidesFoldersAndQuotesForAShell(t *testing.T) {
	var run results.Folder
	run.Experiment.Origin = results.Origin{File: "/home/me/models/m.yaml", Folder: "/home/me/models/"}
	run.Experiment.Recipe = results.Recipe{Reference: "models/m.yaml", Text: "a: ../d.csv\nb: /data/me/e.csv", Overrides: []string{"seed=2", "a.b={c: 'd'}"}}
	run.Data = []results.DataFile{{Path: "/home/me/d.csv", Size: 3, SHA256: "ab"}, {Path: "/data/me/e.csv"}}
	r := recipeOf(&run)
	wantText(t, r.Text+"\n"+r.Command, "a: ../d.csv\nb: e.csv\n", `runner run models/m.yaml --set seed=2 --set 'a.b={c: '\''d'\''}'`)
	wantText(t, sheet.Markdown([]sheet.Sheet{r.Data[0].Sheet}), "| d.csv | 3 | ab |", "| e.csv |")
}
