package formula

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/lanes"
)

const people = "Mom IQ,kid.score,town,code,x,notes\n100,1,york,20,1,\n110,2,Bath,10,0,late\n90,4,york,30,2,\n"

func TestExpressions(t *testing.T) {
	// v is the parameter (1, 2, 4), and a is 0.5.
	for text, want := range map[string][]float64{
		"-a^2 + 2^-1 * scale": {2.25},
		"v^a":                 {1, math.Sqrt2, 2},
		"(-v)^3 / v^-2":       {-1, -32, -1024},
		"[-7 * a % 2, round(-a), ceil(a), floor(-a), sign(-a)]":                   {-1.5, -1, 1, -1, -1},
		"[logit(a), inv_logit(a), log_inv_logit(a), log1m(a), log2(a), log10(a)]": {0, 1 / (1 + math.Exp(-0.5)), -math.Log1p(math.Exp(-0.5)), -math.Ln2, -1, math.Log10(0.5)},
		"[tan(a), sinh(a), cosh(a), tanh(-a), tanh(2000 * a), Phi(a)]":            {math.Tan(0.5), math.Sinh(0.5), math.Cosh(0.5), math.Tanh(-0.5), 1, math.Erfc(-0.5/math.Sqrt2) / 2},
		"[lbeta(a, 2), lchoose(10 * a, 2), pow(4, a), square(a)]":                 {math.Log(4.0 / 3), math.Log(10), 2, 0.25},
		"[sum(v), mean(v), variance(v), sd(v), min(v), max(v), length(v)]":        {7, 7.0 / 3, 7.0 / 3, math.Sqrt(7.0 / 3), 1, 4, 3},
		"[dot(v, x), sum(v > 1), sum(v < -20), log_sum_exp(1000 * v)]":            {9, 2, 0, 4000},
		"min(v, 3, 5 * x)":                                                   {1, 0, 3},
		"softmax(log(v))":                                                    {1.0 / 7, 2.0 / 7, 4.0 / 7},
		"concat(a, cumsum(v), diff(v), [8, 9])":                              {0.5, 1, 3, 7, 1, 2, 8, 9},
		"concat(lag(v), lag(v, 2, a), lag(v, 3))":                            {0, 1, 2, 0.5, 0.5, 1, 0, 0, 0},
		"concat(v[2:], v[:2], v[[3, 1]], v[2..3], [[1, 2], [3, a]][2][2])":   {2, 4, 1, 2, 4, 1, 2, 4, 0.5},
		"v > 1 and not (v == 4) or v != v":                                   {0, 1, 0},
		"x > 0 ? a * log(x) : -1":                                            {0, -1, math.Ln2 / 2},
		`prior == "wide" ? 10 : nonsense`:                                    {10},
		`mom_iq + column("Mom IQ") + kid.score`:                              {201, 222, 184},
		"concat(v[town], v[town[2]])":                                        {2, 1, 2, 1},
		"v[group(code)]":                                                     {2, 1, 4},
		`(town == "york") + 2 * (town != "Bath")`:                            {3, 0, 3},
		"`Mom IQ` + (`town` == \"york\")":                                    {101, 110, 91},
		"log_sum_exp(log(v), 0, log(a))":                                     {math.Log(2.5), math.Log(3.5), math.Log(5.5)},
		"log_mix(a / 2, log(v), log(8))":                                     {math.Log(6.25), math.Log(6.5), math.Log(7)},
		"(a <-1) + 2.*a":                                                     {1},
		"concat(levels(town), levels(x > 0), dot(columns(code, x), [a, 1]))": {2, 2, 11, 5, 17},
		"later[2] + listed":                                                  {8, 8.5},
	} {
		target := build(t, people, fmt.Sprintf("parameters: {v: {size: 3}, a: {}}\ndensity: ['v ~ normal(a, 1)']\nlet: {later: 3 * same, same: v, listed: [2, 2 + a]}\nderived: {d: %q}", text))
		got := lanes.NewMat(len(target.Variables())-4, 1)
		if err := open(t, target, 0, 1).Derive(got, lanes.Repeat([]float64{1, 2, 4, 0.5}, 1)); err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(got.Flat(), want, func(x, y float64) bool { return near(x, y, 1e-13) }) {
			t.Errorf("%s = %v, want %v", text, got.Flat(), want)
		}
	}
}

func TestLogsPowersAndRemaindersAreExact(t *testing.T) {
	for _, text := range []string{
		"log10(1000) == 3 and floor(log2(8)) == 3", "log10(1000 * a) == 3 and log2(a / 8) == -3", "min(log10(10^(-13..13) * a) == -13..13)",
		"min(10^(-a * [1, 2, 3]) == [0.1, 0.01, 0.001])", "(100 * a)^1.5 == 1000", "min((a * [49, 98]) % 49 == 0)", "a % 0.1 == 0.09999999999999995",
	} {
		got := lanes.NewMat(1, 1)
		if err := open(t, build(t, "", fmt.Sprintf("parameters: {a: {}}\ndensity: [a]\nderived: {d: %q}", text)), 0, 1).Derive(got, lanes.Repeat([]float64{1}, 1)); err != nil {
			t.Fatal(err)
		}
		if got.Flat()[0] != 1 {
			t.Errorf("%s is false at a = 1", text)
		}
	}
}

func TestSettingsAndFormulasGiveAFunctionTheSameValue(t *testing.T) {
	for name, f := range expression.Functions {
		text := fmt.Sprintf("%s(%s)", name, strings.Join([]string{"0.7", "0.2", "3"}[:min(f.Most, 3)], ", "))
		if name == "log1m_exp" {
			text = "log1m_exp(-0.7)"
		}
		want, err := (&expression.Expression{Root: lazily(text)()}).Evaluate(nil)
		if got := evaluate(open(t, build(t, "", fmt.Sprintf("parameters: {a: {}}\ndensity: [a, %q]", text)), 0, 1), 0); err != nil || expression.Number(got) != want {
			t.Errorf("%s is %v in a formula, but %v, %v in a setting", text, got, want, err)
		}
	}
}

func TestLinesThatNeedNoJacobianStand(t *testing.T) {
	for _, left := range []string{
		"diff(v)", "sum(v) / 3 - 2 * a", "cumsum(v)", "v - 0.5 * lag(v, 1, a)", "dot(x, v)", "concat(a, v[2:])", "x > 0 ? a : v",
		"log(code)", "x - exp(a)", "recurrence(listed - a * lag(listed), a)",
	} {
		build(t, people, fmt.Sprintf("parameters: {v: {size: 3}, a: {}}\nlet: {listed: [1, 5, 2]}\ndensity: ['v ~ normal(a, 1)', '%s ~ normal(0, 1)']", left))
	}
	d := open(t, build(t, "", "parameters: {s: {lower: 0}}\ndensity: ['log_density(log(s), normal(0, 1))']"), 0, 1)
	if got, want := evaluate(d, 3), logNormal(math.Log(3), 0, 1); !near(got, want, 1e-14) {
		t.Errorf("Stan's reading gives %v, want %v", got, want)
	}
}

func TestMistakesInLinesArePlacedAndExplained(t *testing.T) {
	folder := withData(t, people)
	// A caret stands before the character that the error must point at.
	for line, want := range map[string]string{
		"x ~ ^nromal(a, 1)":                                      `unknown distribution "nromal"; did you mean "normal"?`,
		"x ~ normal(^mom_ig, a)":                                 `did you mean "mom_iq"?`,
		"x ~ ^normal(a)":                                         "write normal(mu, sigma)",
		"x ~ normal(a, ^-1)":                                     "`-1` is -1, but the sigma of normal must be above 0",
		"a ~ normal(0, ^x)":                                      `d.csv:3:15: row 2, column "x": the value is 0, but the sigma of normal must be above 0`,
		"^x ~ bernoulli(a)":                                      `row 3, column "x": the value is 2, but a value of bernoulli must be 0 or 1`,
		"^x ~ binomial(1, a)":                                    "must be at most n",
		"^log(x) ~ normal(a, 1)":                                 "`log(x)` is -Inf in row 2, but must be finite",
		"x ~ normal(a * ^log(x), 1)":                             "is -Inf in row 2",
		"^notes ~ normal(a, 1)":                                  `column "notes": the cell is empty`,
		"x ~ normal(^town, a)":                                   `If the column holds labels, write (town == "york")`,
		"x ~ ^normal(v, 1)":                                      "`x` has 3 entries but `v` has 2",
		"x ~ normal(v[^code], 1)":                                "the value is 20, but an index of `v` is a whole number from 1 to 2; group(code) numbers its 3 codes from 1",
		"x ~ normal(a[^town], 1)":                                "give it size: 2",
		"x ~ normal(v[^a], 1)":                                   "an index cannot depend on a parameter",
		"x[:^-1] ~ normal(a, 1)":                                 "length(y) - 1",
		"a ~ ^poisson(1)":                                        "cannot depend on a parameter",
		"x ~ normal(!x ^* a, 1)":                                 "(not a) * b for what Stan means",
		"0 < a ^< 1":                                             "write a < b and b < c",
		"^log(a) ~ normal(0, 1)":                                 "write the line as log_density(log(a), normal(0, 1))",
		"v ^/ a ~ normal(0, 1)":                                  "two readings",
		"^lag(exp(v)) ~ normal(0, 1)":                            "two readings",
		"^log(v[x + (x == 0)]) ~ normal(0, 1)":                   "two readings",
		"([a, ^abs(a)]) ~ multi_normal(0, [[1, 0], [0, 1]])":     "two readings",
		"x + 1 ~ ordered_logistic(a, ^[1, 0])":                   "must rise",
		"x ~ hmm(^[[1 - a, a], [0, 1]], poisson(1), poisson(2))": "must lead",
		"x ~ ^a":                               "a distribution is needed",
		"^normal(a, 1)":                        "normal is a distribution",
		"^expp(a)":                             `did you mean "exp"?`,
		"x ~ normal(a, 1)^) ":                  "cannot read",
		"x ~ normal(a, 1) ^~ b":                "a second ~",
		`(^town == "York") * a`:                `never holds "York"; did you mean "york"?`,
		"^diff(a)":                             "the first index is 2",
		"x ~ ^mixture([a, 1 - a], poisson(1))": "2 weights but 1 distributions",
		"x ~ mixture(^[0.5, 0.6], poisson(a), poisson(1))":      "the weights of mixture must sum to 1",
		"^x ~ mixture([a, 1 - a], point_mass(0), bernoulli(a))": "row 3",
		"a ^<- 2 * x":                                             "under `let`",
		"mu ^= 2 * a":                                             "under `let`",
		"^target += a":                                            "leave out `target +=`",
		"target += ^normal_lpdf(x | a, 1)":                        "log_density(y, normal(mu, sigma))",
		"x ~ normal(^mu=a, 1)":                                    "arguments have no names",
		"x ~ normal(a, 1) ^T[0,]":                                 "`lower` or `upper`",
		"x ~ normal(a ^.* x, 1)":                                  "leave out the dot",
		"x ~ normal(Mom ^IQ, a)":                                  "in backticks",
		"x ~ normal(^`Mom IG`, a)":                                `did you mean "mom_iq"?`,
		"^town ~ ordered_logistic(a, 0)":                          "number them from 1",
		"x[^i] ~ normal(a, 1)":                                    "there are no loops",
		"x ~ ^dnorm(a, 1)":                                        "not the precision",
		"x ~ bernoulli(^sigmoid(a))":                              "write inv_logit(x)",
		"x ~ normal(^[x, code] * v, a)":                           "dot([x1, x2], beta)",
		"x ~ hmm(^[[a, 1 - a], [1]], poisson(1), poisson(2))":     "2 rows of 2 single numbers",
		"columns(code, x) ~ multi_normal(a, ^[[1, 2], [2, 1]])":   "must be positive definite",
		"columns(code, x) ~ multi_normal(a, ^[[1, 0], [0.5, 1]])": "must be symmetric",
		"^x ~ multi_normal(a, [[1, 0], [0, 1]])":                  "has 3 entries, but the distribution has 2 variables",
		"([x, ^-code]) ~ multinomial(v)":                          "must be a whole number",
		"x ~ normal(dot(^columns(x, code), v), a)":                "give the first column first",
		"x ~ hmm(^[[1, 0], [0, 1]], poisson(a), poisson(2))":      "must lead",
	} {
		_, err := read(folder, "density:\n  - "+strings.Replace(line, "^", "", 1)+"\ndata: d.csv\nparameters: {a: {}, v: {size: 2, simplex: true}}")
		place := fmt.Sprintf("m.yaml:2:%d: ", 5+strings.Index(line, "^"))
		if err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s...%s", line, err, place, want)
		}
	}
}

func TestMistakesInSettingsArePlacedAndExplained(t *testing.T) {
	const fine = "parameters: {a: {lower: 0}}\ndensity: ['a ~ gamma(1, 1)']\n"
	const simulated = "parameters: {a: {}}\ndensity: ['y ~ normal(0, a)']\n"
	folder := withData(t, people)
	for text, want := range map[string]string{
		fine + "let: {b: c + 1, c: 2 * b}":                                     "m.yaml:3:24: let.c: b is defined in terms of itself",
		fine + "let: {a: 1}":                                                   "m.yaml:3:10: let.a: a is already a parameter",
		fine + "let: {scale: 1}":                                               "already a value of the case",
		fine + "derived: {my value: 1}":                                        "cannot be a name",
		fine + "derived: {d: 1..20000}":                                        "the limit is 10000",
		fine + "let: {r: 1..1e6, b: [" + strings.Repeat("r, ", 9000) + "r]}":   "the limit of 100000000 entries",
		fine + "truth: {b: 1}":                                                 "is no parameter or derived variable",
		fine + "truth: {a: -1}":                                                "within the parameter's bounds",
		fine + "truth: {a: [1, 2]}":                                            "has length 2",
		fine + "data: none.csv":                                                "m.yaml:3:7: ",
		fine + "data: d.csv\nrows: 4":                                          "has only 3 rows",
		fine + "rows: 4":                                                       "add `data` or `simulate`",
		fine + "rows: 4\nsimulate: y":                                          "needs one line of the form y ~",
		simulated + "simulate: y":                                              "needs a sample size",
		simulated + "simulate: y\nrows: 4":                                     "give a one under `truth`",
		simulated + "simulate: y\nrows: 4\ntruth: {a: -1}":                     "m.yaml:2:26: density.1: `a` is -1, but the sigma",
		"parameters: {a: {}, b: {}}\ndensity: [-a^2]":                          "m.yaml:1:24: parameters.b: the density does not depend on it",
		"parameters: {x: {}}\ndensity: [-x^2]\ndata: d.csv":                    "x is both a parameter and a column",
		"parameters: {a: {}, b: {upper: 1 - a}}\ndensity: [a]":                 "such as a + b < 1",
		"data: d.csv\nparameters: {a: {size: 1 + levels(twon)}}\ndensity: [a]": `m.yaml:2:35: parameters.a.size: "twon" is no parameter`,
		"data: d.csv\nparameters: {a: {upper: code}}\ndensity: [a]":            "must be a single number",
		"data: d.csv\nparameters: {a: {size: 1e4 * max(code)}}\ndensity: [a]":  "m.yaml:2:24: size must be at most 100000, not 300000",
		"parameters: {a: {}}\ndensity: ['y ~ multinomial([a, 1 - a])']\nsimulate: y\nrows: 2\ntruth: {a: 0.5}": "cannot simulate",
		"parameters: {a: real}\ndensity: [a]":                     "written as mu: {}",
		"parameters: {p: {size: 2}}\ndensity: [p ~ dirichlet(1)]": "simplex: true",
		"parameters: {a: {}}\ndensity:\n- - a^2":                  "minus without a space",
		"parameters: {a: {}}\ndensity:\n- {a: 1}":                 "put all of it in quotes",
		"parameters: {a: {}}\ndensity: [a ~ normal(0, 1)]":        "quote",
	} {
		if _, err := read(folder, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func TestSizesAndBoundsComeFromTheData(t *testing.T) {
	target := build(t, people, "let: {n: length(x)}\ndensity: ['x ~ normal(a[town] + b, 1)']\nparameters: {a: {size: levels(town), lower: -scale}, b: {size: n, lower: min(code), upper: mean(code) + scale}}")
	space := forward.SpaceOf(target)
	if got := fmt.Sprint(space.Names(), fmt.Sprint(space.Bounds(0)), " ", fmt.Sprint(space.Bounds(2))); got != "[a[1] a[2] b[1] b[2] b[3]]-5 +Inf 10 25" {
		t.Error(got)
	}
}

func TestATermThatIsNotFiniteIsNamed(t *testing.T) {
	d := open(t, build(t, people, "parameters: {a: {}, s: {}}\ndensity: ['x ~ normal(a, s)', log(a)]"), 0, 1)
	for want, point := range map[string][]float64{
		`the term "log(a)" is NaN`: {-1, 1},
		"in the term \"x ~ normal(a, s)\", `s` does not fit: the sigma of normal must be above 0": {1, -1},
	} {
		if got := d.Explain(lanes.Repeat(point, 1), 0); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTruthExtendsToDerivedVariables(t *testing.T) {
	target := build(t, "", "parameters: {v: {size: 2}, b: {}}\ndensity: ['v ~ normal(b, 1)']\nderived: {w: 2 * v, c: b, e: b}\ntruth: {v: [1, scale], e: 3}")
	mean, _ := target.(forward.Truth).Moments()
	if got := fmt.Sprint(target.Variables(), mean); got != "[v[1] v[2] b w[1] w[2] c e] [1 5 NaN 2 10 NaN 3]" {
		t.Error(got)
	}
}

func TestTargetsShareAFileUntilItChanges(t *testing.T) {
	folder := withData(t, "x\n1\n")
	load := func() *target {
		built, err := read(folder, "data: d.csv\nparameters: {a: {}}\ndensity: ['x ~ normal(a, 1)']")
		if err != nil {
			t.Fatal(err)
		}
		return built.(*target)
	}
	first, second := load(), load()
	if err := os.WriteFile(filepath.Join(folder, "d.csv"), []byte("x\n1\n2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if third := load(); first.table != second.table || third.rows != 2 {
		t.Errorf("the tables are %p, %p, and then one of %d rows", first.table, second.table, third.rows)
	}
}
