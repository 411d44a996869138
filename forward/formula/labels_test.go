package formula

import (
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
)

func TestVariablesAreLabelledByTheirGroups(t *testing.T) {
	const data = "site,again,crop,code,k,y\ns2,s1,rye,30,1,1\ns10,s2,oat,007,2,2\ns1,s10,Wheat,100,3,3\ns2,s1,rye,30,1,4\n"
	for _, c := range []struct{ mean, more, want string }{
		{"a[site] + b[crop] + m", "", "s1 s10 s2 oat rye Wheat -"},
		{"(m + a * exp(b))[site]", "", "s1 s10 s2 s1 s10 s2 -"},
		{"d[site] + b[1]", "let: {e: m * a}\nderived: {d: e + 1, f: softmax(a), g: sum(a), h: 'a[site]'}", "s1 s10 s2 - - - - s1 s10 s2 s1 s10 s2 - - - - -"},
		{"a[g] + b[k]", "let: {g: group(code)}", "007 30 100 - - - -"},
		{"a[group(2 * k)] + b[group(crop)[1]]", "", "2 4 6 oat rye Wheat -"},
		{"concat(m, a)[site]", "", "s10 s2 - - - - s1"},
		{"a[site]", "rows: 2", "s1 s10 s2 - - - -"},
		{"a[site] - a[again]", "", "s1 s10 s2 - - - -"},
		{"(a * w)[site] + (b * w)[crop]", "let: {w: [1, 2, 3]}", "s1 s10 s2 oat rye Wheat -"},
		{"a[site] + b[crop]", "derived: {d: a + b}", "s1 s10 s2 oat rye Wheat - - - -"},
		{"lag(a)[site]", "", "- - - - - - -"},
		{"m, 1)', 'crop ~ categorical_logit(a)', 'y ~ normal(m", "", "oat rye Wheat - - - -"},
	} {
		target := build(t, data, "parameters: {a: {size: 3}, b: {size: 3}, m: {}}\n"+
			"density: ['concat(a, b, m) ~ normal(0, 1)', 'y ~ normal("+c.mean+", 1)']\n"+c.more)
		var got []string
		for _, label := range forward.LabelsOf(target) {
			if label == "" {
				label = "-"
			}
			got = append(got, label)
		}
		if strings.Join(got, " ") != c.want || len(got) != len(target.Variables()) {
			t.Errorf("%s: %v have the labels %v, want %s", c.mean, target.Variables(), got, c.want)
		}
	}
}

// The team B never plays away, and D never at home.
const matches = "home,away,h,v,slip,y\nA,C,7,30,a,1\nB,D,20,100,D,2\nC,A,30,7,C,3\n"

func TestColumnsThatIndexOneParameterMustShareTheirNumbers(t *testing.T) {
	for mean, want := range map[string]string{
		"a[home] - a[away]":                `would stand for both "B" and "C"`,
		"a[group(h)] - a[group(v)]":        `would stand for both "20" and "30"`,
		"(2 * a)[home] - exp(a)[away]":     "group(home, away)",
		"concat(0, a)[home] - b[away]":     "group(home, away)",
		"a[group(home, slip)]":             `"a" looks like another spelling of "A"`,
		"a[group(home, away)] - a[away]":   `would stand for both "B" and "C"`,
		"a[group(home, [1, 2, 3])] + b[1]": "only columns",
	} {
		_, err := read(withData(t, matches), "data: d.csv\nparameters: {a: {size: 4}}\nlet: {b: 'concat(0, a)'}\ndensity: ['y ~ normal("+mean+", 1)']")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", mean, err, want)
		}
	}
}

func TestColumnsNumberTheirGroupsTogether(t *testing.T) {
	for _, c := range []struct{ home, away, labels string }{{"home", "away", "A B C D"}, {"h", "v", "7 20 30 100"}} {
		target := build(t, matches, strings.NewReplacer("HOME", c.home, "AWAY", c.away).Replace(
			"parameters: {a: {size: 'levels(HOME, AWAY)'}}\ndensity: ['sum(y * (a[group(HOME, AWAY)] - a[group(AWAY, HOME)]))']"))
		if got, want := evaluate(open(t, target, 0, 1), 1, 10, 100, 1000), 1*(1-100)+2*(10-1000)+3*(100-1.0); got != want {
			t.Errorf("%s: got %v, want %v", c.home, got, want)
		}
		if got := forward.LabelsOf(target); !slices.Equal(got, strings.Fields(c.labels)) {
			t.Errorf("got the labels %v, want %s", got, c.labels)
		}
	}
}
