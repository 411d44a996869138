package expression

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

var scope = Scope{{"d", Number(5)}, {"mean", Number(0)}, {"shape", Text("wide")}}

func evaluate(source string) (Value, error) {
	e, err := Parse(source)
	if err != nil {
		return nil, err
	}
	return e.Evaluate(scope)
}

func TestValues(t *testing.T) {
	for source, want := range map[string]string{
		"1e5":                       "100000",
		"1_000":                     "1000",
		"1 / 2":                     "0.5",
		"7 % 4":                     "3",
		"10^15 + 1":                 "1.000000000000001e+15",
		"10^-3":                     "0.001",
		"-2^2":                      "-4",
		"2^3^2":                     "512",
		"(-2)**3":                   "-8",
		"-mean":                     "0",
		"-1 * mean":                 "0",
		"d == 2 ? 50 : 10":          "10",
		"d > 2 ? 1 : 1 / 0":         "1",
		"d == 5 or 1 / 0":           "1",
		"not (d == 5) and true":     "0",
		`shape == "wide"`:           "1",
		`shape != "wide"`:           "0",
		"min(d, 3, 4) + max(1, 2)":  "5",
		"floor(d / 2) + ceil(0.1)":  "3",
		"round(2.5) * abs(-2)":      "6",
		"sqrt(16) + pow(2, 3)":      "12",
		"pi":                        "3.141592653589793",
		"[10, 20, 30][d - 4]":       "10",
		"[[1, d], [d, 1]]":          "[[1, 5], [5, 1]]",
		"pad([-1, d])":              "pad([-1, 5])",
		"d > 2 ? pad([1]) : [1, 0]": "pad([1])",
	} {
		if got, err := evaluate(source); err != nil || got.String() != want {
			t.Errorf("%s = %v, %v; want %s", source, got, err, want)
		}
	}
}

func TestTranscendentals(t *testing.T) {
	for source, want := range map[string]float64{
		"exp(d)": math.Exp(5), "log(d)": math.Log(5), "d^1.5": math.Pow(5, 1.5), "10^-2.5": math.Pow(10, -2.5), "0^1.5": 0, "9^0.5": 3,
		"log1p(1)": math.Ln2, "log10(d)": math.Log10(5), "log2(d)": math.Log2(5), "lchoose(d, 2)": math.Log(10), "log_sum_exp(0, 0, 0)": math.Log(3),
	} {
		if got, err := evaluate(source); err != nil || math.Abs(float64(got.(Number))-want) > 2e-15*want {
			t.Errorf("%s = %v, %v; want %v", source, got, err, want)
		}
	}
}

// The groupings are those of Stan's grammar. Each value differs from that of the other grouping.
func TestOperatorsBindAsInStanOrAreRefused(t *testing.T) {
	for source, want := range map[string]Number{
		"-2^2": -4, "2^-1 * 4": 2, "2^-1^2": 0.5, "2^3^2": 512, "8 / 4 / 2": 1, "8 - 4 - 2": 2,
		"-7 % 4": -3, "2 * 7 % 4": 2, "7 % 4 * 2": 6, "1 + 7 % 4": 4,
		"!0 + 1": 2, "!2^0": 0, "!0 - 2 * 3": -5, "3 * !0": 3, "!1 && 0": 0, "!1 || 2 * 3 > 1": 1,
		"(!0) * 3": 3, "!(0 * 3)": 1, "(not 2) == 1": 0, "max(!0, 2 * 3)": 6,
		"1 || 1 && 0": 1, "0 && 0 == 0": 0, "2 < 1 + 2": 1, "(3 > 2) > 1": 0, "1 < 2 and 2 < 3": 1,
		"1 ? 2 : 0 ? 3 : 4": 2, "1 ? 2 : 3 + 4": 2, "0 || 1 ? 5 : 6": 5, "1 < 2 ? 3 < 4 : 5 < 4": 1,
	} {
		if got, err := evaluate(source); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", source, got, err, want)
		}
	}
	// A caret stands before the operator that the error must point at.
	for _, marked := range []string{
		"!0 ^* 3", "not 0 ^/ 3", "!d ^% 2", "2 * !0 ^* 3", "!(0) ^* 3", "!-d ^* 3", "!abs(d) ^* 3", "!d ^== 2",
		"1 < d ^< 4", "3 > 2 ^>= 1", "0 == 1 ^< 0", "d == d ^== d", "d ^| max(1, 2)", "d ?^: 2",
	} {
		_, err := evaluate(strings.Replace(marked, "^", "", 1))
		if e, ok := errors.AsType[*Error](err); !ok || e.Offset != strings.Index(marked, "^") {
			t.Errorf("%s: got %#v", marked, err)
		}
	}
}

func TestLogsAndPowersAreExactWhereTheyAreWhole(t *testing.T) {
	exact := map[string]Number{"100^1.5": 1000, "8^(1/3)": 2, "1000^(1/3)": 10, "4^-1.5": 0.125, "inv_logit(-1000)": 0, "tanh(1000)": 1}
	for n := -307; n <= 308; n++ {
		exact[fmt.Sprintf("log10(1e%d)", n)] = Number(n)
		exact[fmt.Sprintf("log2(2^%d)", 3*n)] = Number(3 * n)
	}
	for source, want := range exact {
		if got, err := evaluate(source); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", source, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		source, message string
		offset          int
	}{
		{"1 + maen", `unknown name "maen"; did you mean "mean"?`, 4},
		{"2 * D", `unknown name "D"; did you mean "d"?`, 4},
		{"sqr(d)", `did you mean "sqrt"?`, 0},
		{"d / mean", "5 / 0 is not a finite number", 2},
		{"sqrt(-d)", "sqrt of [-5] is not a finite number", 0},
		{"log(mean)", "log of [0] is not a finite number", 0},
		{"(-8)^(1/3)", "not a finite number", 4},
		{"10^400", "not a finite number", 2},
		{"7 // 2", "// is not an operator", 2},
		{"1,5", "unexpected comma", 1},
		{"(1 + 2", "ends too soon", 5},
		{"not d == 2", "write not (a == b)", 6},
		{"shape + 1", `a number is needed here, not "wide"`, 0},
		{"shape == 1", "compared only with a text", 6},
		{"[1, 2][0]", "from 1 to 2", 7},
		{"pad(1, 2)", "pad takes one list", 0},
		{"sqrt(1, 2)", "write sqrt(x)", 0},
		{"min(1)", "write min(x, y, ...)", 0},
		{"1..3", "operator .. is not supported", 1},
		{"{a: 1}", "not supported", 0},
		{strings.Repeat("1+", maxLength), "longer than the limit", 0},
	} {
		_, err := evaluate(c.source)
		if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Message, c.message) || e.Offset != c.offset {
			t.Errorf("%.20s: got %#v; want %q at %d", c.source, err, c.message, c.offset)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, seed := range []string{"d == 2 ? 50 : 10", "pad([-1, 2^d])", "min(exp(d), [1, 2][1]) % 3", `not (shape == "a") || 1 < d`, "2^1e308"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		value, err := evaluate(source)
		if _, ours := errors.AsType[*Error](err); err != nil && !ours {
			t.Fatalf("the error %v has no position", err)
		}
		if x, ok := value.(Number); ok && err == nil && (math.IsNaN(float64(x)) || math.IsInf(float64(x), 0)) {
			t.Fatalf("%v is not finite", x)
		}
	})
}
