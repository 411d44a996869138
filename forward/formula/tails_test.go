package formula

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/lanes"
)

// A reference is a line, with its value at some points by testdata/tails.py.
type reference struct {
	line string
	// parameters are those of a, b and c that the line uses, and observed says whether it uses x.
	parameters []string
	observed   bool
	// Each case is x, the parameters, and the value.
	cases [][]float64
}

func references(t *testing.T) (all []reference) {
	t.Helper()
	text, err := os.ReadFile("testdata/tails.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(text)) {
		line, cases, _ := strings.Cut(row, "\t")
		uses := func(name string) bool {
			return slices.Contains(regexp.MustCompile(`\w+`).FindAllString(line, -1), name)
		}
		r := reference{line: line, observed: uses("x"), parameters: slices.DeleteFunc([]string{"a", "b", "c"}, func(name string) bool { return !uses(name) })}
		for c := range strings.SplitSeq(cases, ";") {
			var numbers []float64
			if !r.observed {
				numbers = []float64{0}
			}
			for word := range strings.FieldsSeq(c) {
				x, err := strconv.ParseFloat(word, 64)
				if err != nil {
					t.Fatal(err)
				}
				numbers = append(numbers, x)
			}
			r.cases = append(r.cases, numbers)
		}
		all = append(all, r)
	}
	return all
}

// A layout is a way to give a line its parameters, each of which the graph simplifies differently.
type layout struct {
	name string
	rows int
	// argument makes a vector or a number of a parameter, which has size entries.
	argument string
	size     int
}

var layouts = []layout{{"one row", 1, "%s", 1}, {"shared by the rows", 20, "%s", 1}, {"by group", 20, "%s[g]", 2}, {"by row", 20, "%s", 20}}

// misses returns the cases at which a line, averaged over the rows, has fewer than 10 digits right.
func (r reference) misses(t *testing.T, l layout) (misses []string) {
	t.Helper()
	parameters, lets := "unused: {lower: 0, upper: 1}", fmt.Sprintf("g: (1..%d) %% 2 + 1", l.rows)
	for _, name := range r.parameters {
		parameters += fmt.Sprintf(", all_%s: {size: %d}", name, l.size)
		lets += fmt.Sprintf(", %s: '"+l.argument+"'", name, "all_"+name)
	}
	densities := map[float64]*density{}
	for _, c := range r.cases {
		x, want, point := c[0], c[len(c)-1], []float64{0.5}
		if densities[x] == nil {
			target, err := read("", fmt.Sprintf("parameters: {%s}\nlet: {%s, x: %v + 0 * g}\ndensity: [%q]", parameters, lets, x, r.line))
			if err != nil {
				t.Fatal(err)
			}
			densities[x] = open(t, target, 0, 1)
		}
		for _, value := range c[1 : len(c)-1] {
			point = append(point, slices.Repeat([]float64{value}, l.size)...)
		}
		if got := evaluate(densities[x], point...) / float64(l.rows); !near(got, want, 1e-10) {
			misses = append(misses, fmt.Sprintf("at %v: %v, want %v", c[:len(c)-1], got, want))
		}
	}
	return misses
}

func TestDensitiesAndFunctionsKeepTheirDigitsFarOut(t *testing.T) {
	for _, r := range references(t) {
		for _, l := range layouts {
			if l.rows > 1 && !strings.HasPrefix(r.line, "x ~") {
				continue
			}
			if misses := r.misses(t, l); len(misses) > 0 {
				t.Errorf("%s, %s, misses %d cases:\n%s", r.line, l.name, len(misses), strings.Join(misses[:min(len(misses), 4)], "\n"))
			}
		}
	}
}

func TestEveryDistributionHasReferenceValues(t *testing.T) {
	all, aliases := references(t), []string{"double_exponential", "neg_binomial", "neg_binomial_2", "neg_binomial_2_log", "negative_binomial_log"}
	for name := range laws {
		if !slices.Contains(aliases, name) && !slices.ContainsFunc(all, func(r reference) bool { return strings.Contains(r.line, "~ "+name+"(") }) {
			t.Errorf("testdata/tails.py lacks %s", name)
		}
	}
}

func TestTheReferenceValuesCatchANaiveFormula(t *testing.T) {
	all := references(t)
	r := all[slices.IndexFunc(all, func(r reference) bool { return r.line == "lbeta(a, b)" })]
	if r.line = "lgamma(a) + lgamma(b) - lgamma(a + b)"; len(r.misses(t, layouts[0])) == 0 {
		t.Errorf("%s passes too", r.line)
	}
}

// The filter carries the log of a tiny probability from one chunk of rows to the next, in each lane by itself.
func TestAnUnlikelyStateRecoversAfterManyRows(t *testing.T) {
	const rows, change, outlier = 2000, 1500, 10
	d := build(t, "", fmt.Sprintf(`
parameters: {far: {}}
let: {y: "100 * ((1..%d) > %d) + 1000 * ((1..%[1]d) == %[3]d)"}
density: ["y ~ hmm_from([1, 0], [[0.99, 0.01], [0, 1]], normal(0, 1), normal(far, 1))"]`, rows, change, outlier))
	const width = 13
	x, got := lanes.NewMat(1, width), lanes.NewVec(width, 0)
	for lane := range width {
		x.Flat()[lane] = float64(lane * lane)
	}
	_ = open(t, d, 0, width).Evaluate(got, x)
	for lane, far := range x.Flat() {
		// terms[k] is the log density of the path that leaves the first state after k+1 rows.
		terms, early, late := make([]float64, rows), 0.0, 0.0
		y := func(row int) float64 {
			return map[bool]float64{true: 100}[row >= change] + map[bool]float64{true: 1000}[row == outlier-1]
		}
		for k := rows - 1; k > 0; k-- {
			late += logNormal(y(k), far, 1)
			terms[k-1] = math.Log(0.01) + late
		}
		for k := range terms {
			early += logNormal(y(k), 0, 1)
			terms[k] += early + float64(k)*math.Log(0.99)
		}
		if want := floats.LogSumExp(terms); !near(got[lane], want, 1e-12) || got[lane] != evaluate(open(t, d, 0, 1), far) {
			t.Errorf("with the second mean at %v: %v, want %v", far, got[lane], want)
		}
	}
}

func TestSimulatedValuesKeepToEachComponentsSupport(t *testing.T) {
	d := open(t, build(t, "", "parameters: {p: {}}\ndensity: ['y ~ mixture(p, point_mass(0), gamma(0.5, 1))']\nsimulate: y\nrows: 20\ntruth: {p: 0.5}"), 0, 1)
	want := 20 * math.Log(0.5)
	for _, y := range d.simulated["y"].Flat() {
		if y > 0 {
			want += distuv.Gamma{Alpha: 0.5, Beta: 1}.LogProb(y)
		}
	}
	if got := evaluate(d, 0.5); !near(got, want, 1e-13) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Both posteriors lie where probabilities underflow. The means are those of sums over the change points, and of a closed form.
func TestPosteriorsFarOutHaveTheirMeans(t *testing.T) {
	means := func(model string, xs, ys []float64) (x, y float64) {
		d := open(t, build(t, "", model), 0, 1)
		var logs, allX, allY []float64
		for _, x := range xs {
			for _, y := range ys {
				logs, allX, allY = append(logs, evaluate(d, x, y)), append(allX, x), append(allY, y)
			}
		}
		total := floats.LogSumExp(logs)
		for i, l := range logs {
			x, y = x+allX[i]*math.Exp(l-total), y+allY[i]*math.Exp(l-total)
		}
		return x, y
	}
	p, late := means(`
parameters: {p: {}, late: {}}
let: {y: [4, 6, 5, 3, 7, 300, 5, 4, 6, 5, 3, 6, 4, 5, 7, 4, 5, 6, 3, 5, 290, 310, 305, 295, 288, 301]}
density: ["late ~ gamma(2, 0.01)", "y ~ hmm_from([1, 0], [[1 - p, p], [0, 1]], poisson(5), poisson(late))"]`,
		floats.Span(make([]float64, 200), 0, 1), floats.Span(make([]float64, 80), 5, 400))
	if math.Abs(p-1.0/11) > 5e-4 || math.Abs(late-1791/6.01) > 0.01 {
		t.Errorf("the change point has the means %v and %v", p, late)
	}
	b, _ := means(`
parameters: {b: {}, unused: {lower: 0, upper: 1}}
density: ["b ~ normal(5, 0.02)", "[2, 3, 2, 3] ~ ordered_logistic(b * [10, 200, -200, -10], [-1, 0.5, 2])"]`,
		floats.Span(make([]float64, 300), 3, 6), []float64{0.5})
	if math.Abs(b-(5-420*0.02*0.02)) > 1e-6 {
		t.Errorf("the ordered logistic has the mean %v", b)
	}
}
