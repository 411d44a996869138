package formula

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

const fittedCSV = "site,code,u,v,day,y\nb,30,1,4,2024-01-01,1\na,10,2,5,2024-01-03,2\nc,20,6,9,2024-01-04,1\n"

// predictive builds a model of fittedCSV with the parameters k[1] to k[3], which predicts some new rows.
func predictive(t *testing.T, settings, newRows string) (forward.Rowwise, error) {
	t.Helper()
	folder := withData(t, fittedCSV)
	if err := os.WriteFile(filepath.Join(folder, "new.csv"), []byte(newRows), 0o666); err != nil {
		t.Fatal(err)
	}
	target, err := read(folder, "data: d.csv\npredict: new.csv\nparameters: {k: {size: 3, lower: -100, upper: 100}}\n"+settings)
	if err != nil {
		return nil, err
	}
	return target.(forward.Predictive).OpenRows(lanes.Replicates{Count: 1}), nil
}

func TestNewRowsMeanWhatTheFittedOnesDid(t *testing.T) {
	const newRows = "v,site,y,extra,u,code,day\n1,c,,0,10,30.0,2024-01-11\n2,b,7,0,20,20,2023-12-31\n"
	for mean, want := range map[string]string{
		"k[site]":                              "[3 2]",
		"k[group(code)]":                       "[3 2]",
		"k[group(u > 1) + 1] + length(y)":      "[6 6]",
		"(u - mean(u)) / (max(u) - u[1])":      "[1.4 3.4]",
		"u - mean(u[:2])":                      "[8.5 18.5]",
		"u / max(concat(u, v)) + sum(diff(u))": "[6.1111 7.2222]",
		"dot(columns(u, v), k[:2])":            "[12 24]",
		`(site == "a") + 2 * (site == "b")`:    "[0 2]",
		"day + levels(site)":                   "[13 2]",
		"k[1]":                                 "[1 1]",
		"x\node: {time: u, states: {x: {initial: 'y[1]', rate: 'k[2]'}}}": "[21 41]",
	} {
		mean, more, _ := strings.Cut(mean, "\n")
		rows, err := predictive(t, fmt.Sprintf("missing: drop\ndensity: ['y ~ normal(%s, 1e-9)']\n%s", mean, more), newRows)
		var got []float64
		if err == nil {
			err = rows.Predict(t.Context(), [][]float64{{1, 2, 3}}, func(_ forward.Row, drawn []float64) { got = append(got, math.Round(1e4*drawn[0])/1e4+0) })
		}
		if spelt := strings.ReplaceAll(fmt.Sprint(got), "-0", "0"); err != nil || spelt != want {
			t.Errorf("%s gives %s, %v; want %s", mean, spelt, err, want)
		}
	}
}

func TestNewRowsThatCannotBePredicted(t *testing.T) {
	for _, c := range []struct{ line, newRows, want string }{
		{"y ~ normal(k[site], 1)", "site\na\nd\n", `new.csv:3:1: row 2, column "site": the fitted data have no group "d"`},
		{`y ~ normal(site == "a", 1)`, "site\nA\n", `did you mean "a"`},
		{"y ~ normal(u * k[1], 1)", "v\n1\n", "new.csv"},
		{"y ~ normal(u * k[1], 1)", "u,v\n1,1\n,2\n", "missing: drop"},
		{"y ~ normal(k, 1)", "u\n1\n", "an entry for each fitted row"},
		{"y ~ normal(k * u, 1)", "u\n1\n2\n3\n", "an entry for each fitted row"},
		{"y ~ normal(k[1], u)", "u\n1\n-2\n", "must be above 0"},
		{"y - k[1] ~ normal(0, 1)", "u\n1\n", "needs a line such as"},
	} {
		if _, err := predictive(t, "density: ['"+c.line+"']", c.newRows); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %q: %v; want an error with %q", c.line, c.newRows, err, c.want)
		}
	}
}

func TestEachKindOfLawDrawsUnderEachDraw(t *testing.T) {
	// Half of the draws have k[1] = 0.2, and half 0.6.
	draws := slices.Repeat([][]float64{{0.2, 2, 3}, {0.6, 2, 3}}, 2000)
	for law, want := range map[string]float64{
		"poisson(k[1] * u)":                                                 0.4 * 6,
		"mixture(k[1], normal(u, 1), normal(k[2], 1))":                      0.4*6 + 0.6*2,
		"categorical([k[1], 1 - k[1]])":                                     1.6,
		"hmm([[k[1], 1 - k[1]], [k[1], 1 - k[1]]], poisson(u), poisson(1))": 0.4*6 + 0.6,
	} {
		rows, err := predictive(t, "density: ['y ~ "+law+"']", "u\n1\n")
		var last forward.Row
		var mean, sd float64
		if err == nil {
			err = rows.Check(t.Context(), draws, func(row forward.Row, drawn []float64) {
				last = row
				mean, sd = stat.MeanStdDev(drawn, nil)
			})
		}
		if err != nil || !(math.Abs(mean-want) < 4*sd/math.Sqrt(4000)) || last.Number != 3 || last.Observed != 1 || strings.Contains(law, "u") != (last.X == 6) {
			t.Errorf("%s: %+v has the mean %v, %v; want %v", law, last, mean, err, want)
		}
	}
}

func TestTheLinesOfOneRowAreLeftOutTogether(t *testing.T) {
	rows, err := predictive(t, "density: ['k ~ normal(0, sd(y))', 'log_density(k[:2], normal(0, sd(y)))', 'k[2:] - mean(y) ~ normal(0, 9)', 'y ~ normal(k[1], 1)', 'log_density(u, normal(k[2], 2))', '[4, 5] ~ normal(k[3], 1)']", "u\n1\n")
	var got []float64
	if err == nil {
		err = rows.LogLikelihoods(t.Context(), [][]float64{{1, 2, 3}}, func(_ forward.Row, values []float64) { got = append(got, values[0]) })
	}
	want := []float64{logNormal(1, 1, 1) + logNormal(1, 2, 2), logNormal(2, 1, 1) + logNormal(2, 2, 2), logNormal(1, 1, 1) + logNormal(6, 2, 2), logNormal(4, 3, 1), logNormal(5, 3, 1)}
	if err != nil || !slices.EqualFunc(got, want, func(x, y float64) bool { return near(x, y, 1e-12) }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
