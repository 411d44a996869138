package formula

import (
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
		{"a[site] - a[crop] + b[crop]", "derived: {d: a + b}", "- - - oat rye Wheat - - - -"},
		{"(a + b)[site] + b[crop]", "", "s1 s10 s2 - - - -"},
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
