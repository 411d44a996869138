package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

type mover interface{ move() }

type steps struct {
	Scale float64 `json:"scale"`
}

type walk struct{ steps }

type leap struct {
	steps
	Height int `json:"height" min:"1"`
}

func (*steps) move() {}

func init() {
	setting.Register("walk", "", func() mover { return &walk{steps{1}} })
	setting.Register("leap", "", func() mover { return &leap{steps{1}, 1} })
}

type bounds struct {
	Lower *float64 `json:"lower,omitempty"`
	Size  int      `json:"size" required:"true" help:"It counts things."`
}

type settings struct {
	Count      int                   `json:"count,omitempty" min:"1" max:"1e6"`
	Seed       uint64                `json:"seed,omitempty"`
	Weight     float64               `json:"weight,omitempty"`
	Keep       bool                  `json:"keep,omitempty"`
	Cost       string                `json:"cost,omitempty" oneof:"misfit pointwise"`
	From       []string              `json:"from,omitempty" max:"2"`
	Mean       setting.Vector        `json:"mean,omitzero"`
	Covariance setting.Covariance    `json:"covariance,omitzero"`
	Starts     []setting.Vector      `json:"starts,omitempty"`
	Mover      setting.Choice[mover] `json:"mover,omitzero"`
	Parameters setting.Named[bounds] `json:"parameters,omitempty"`
	Truth      map[string]float64    `json:"truth,omitempty"`
	Data       setting.File          `json:"data,omitempty"`
}

var values = Values{{Name: "d", Value: expression.Number(2)}, {Name: "which", Value: expression.Text("misfit")}}

func parse(t testing.TB, text string) Node {
	t.Helper()
	node, err := Parse(Source{Name: "x.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func decode(text string) (string, error) {
	node, err := Parse(Source{Name: "x.yaml", Text: text})
	if err != nil {
		return "", err
	}
	var s settings
	if err := node.Decode(&s, values); err != nil {
		return "", err
	}
	encoded, err := json.Marshal(s)
	return string(encoded), err
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		"count: 1e5":                     `{"count":100000}`,
		"count: 010":                     `{"count":10}`,
		"count: 0.07 * 100":              `{"count":7}`,
		`count: "d == 2 ? 50 : 10"`:      `{"count":50}`,
		"truth:\n\u00a0\u00a0a:\u00a01":  `{"truth":{"a":1}}`,
		"count: null":                    `{}`,
		"seed: 18446744073709551615":     `{"seed":18446744073709551615}`,
		"weight: 1/3":                    `{"weight":0.3333333333333333}`,
		"keep: Yes":                      `{"keep":true}`,
		"keep: TRUE":                     `{"keep":true}`,
		"keep: d > 1":                    `{"keep":true}`,
		"cost: which":                    `{"cost":"misfit"}`,
		"from: a":                        `{"from":["a"]}`,
		`from: ["which", d]`:             `{"from":["which","d"]}`,
		"mean: -d":                       `{"mean":{"rest":-2}}`,
		"mean: [-0.0, d]":                `{"mean":{"values":[0,2]}}`,
		"mean: pad([1, d])":              `{"mean":{"values":[1,2],"rest":0}}`,
		"covariance: d":                  `{"covariance":{"diagonal":{"rest":2}}}`,
		"covariance: [1, d]":             `{"covariance":{"diagonal":{"values":[1,2]}}}`,
		"covariance: [[d, 1], [1, d]]":   `{"covariance":{"rows":[[2,1],[1,2]]}}`,
		"starts: [0, [1, 2]]":            `{"starts":[{"rest":0},{"values":[1,2]}]}`,
		"mover: walk":                    `{"mover":{"kind":"walk","settings":{"scale":1}}}`,
		"mover: {height: d, kind: leap}": `{"mover":{"kind":"leap","settings":{"scale":1,"height":2}}}`,
		"truth: {b: d, a: 1}":            `{"truth":{"a":1,"b":2}}`,
		"\ufeff# note\r\ncount: 3\r\n":   `{"count":3}`,
		"---\ncount:\t3\n...\n---\n":     `{"count":3}`,
		"\xff\xfec\x00o\x00u\x00n\x00t\x00:\x00 \x003\x00":              `{"count":3}`,
		"truth: {<<: [{a: 1}, {a: 2, b: 2, c: 2}], c: 3}":               `{"truth":{"a":1,"b":2,"c":3}}`,
		"parameters: {z: &z {size: 1, lower: 0}, a: {size: 2, <<: *z}}": `{"parameters":[{"name":"z","value":{"lower":0,"size":1}},{"name":"a","value":{"lower":0,"size":2}}]}`,
	} {
		if got, err := decode(text); err != nil || got != want {
			t.Errorf("%q gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"keep: true\nCount: 1":                 `2:1: unknown key "Count"; did you mean "count"?`,
		"count: 0":                             "1:8: count must be at least 1, not 0",
		"count: 1e7":                           "1:8: count must be at most 1000000, not 10000000",
		"count: d / 4":                         "1:8: count must be a whole number, but d / 4 is 0.5 (in the case d=2,which=misfit)",
		"count: 1e300":                         "1:8: count must be a whole number of at most 15 digits",
		"count: 1,000":                         "1:9: cannot read \"1,000\" as a number or an expression: unexpected comma",
		"count:":                               "1:1: count has no value; give a whole number",
		"count: [1]":                           "1:8: count must be a whole number, not [1]",
		"seed: -1":                             "1:7: seed must be at least 0, not -1",
		"weight: .NaN":                         "1:9: this is not a finite number",
		"weight: -inf":                         "1:9: this is not a finite number",
		"weight: 1e999":                        "1:9: this is not a finite number",
		`weight: "1 + D"`:                      `1:14: unknown name "D"; did you mean "d"?`,
		"weight: which":                        "1:9: weight must be a number, but which is misfit",
		"keep: 2":                              "1:7: keep must be true or false, not 2",
		"cost: misft":                          `1:7: cost cannot be "misft"; did you mean "misfit"?`,
		"from: [a, b, c]":                      "1:7: from has 3 entries; give at most 2",
		"from: [a, ~]":                         "1:11: item 2 of from is null",
		"from:\n  a: 1":                        "1:1: from must be a list, not a map",
		"mean: [[1]]":                          "1:7: mean must be a number, a list of numbers or pad([...]), not [[1]]",
		"covariance: [[1, 0], 1]":              "1:13: covariance must be a number, a list of variances or a list of whole rows",
		"mover: {kind: lep}":                   `1:15: unknown kind "lep"; did you mean "leap"?`,
		"mover: {Kind: leap}":                  `1:9: unknown key "Kind"; did you mean "kind"?`,
		"mover:\n  scale: 2":                   `1:1: mover lacks the key "kind"; add it, with one of leap, walk`,
		"parameters:\n  z:\n":                  `2:3: z lacks the key "size"; add it. It counts things.`,
		"data: nowhere.csv":                    "1:7: cannot open nowhere.csv: no such file or directory",
		"count: 1\nkeep: on\ncount: 2":         `3:1: the key "count" is already on line 1`,
		"truth:\n\ta: 1":                       "2:1: YAML allows no tab in indentation",
		"count: 1\n---\ncount: 2":              "2:1: a second YAML document",
		"count: 1\n# caf\xe9 \n":               "2:7: this is not text in UTF-8",
		"mean: [1, 2\ncount: 3":                "1:7: this bracket or quote is not closed by line 2",
		"mean: *m":                             "1:7: unknown anchor 'm'",
		"mean: &m [*m]":                        "1:11: *m is inside the value that it stands for",
		"truth: {<<: 1}":                       "1:9: << merges only maps",
		"truth: {a: 0,5}":                      "1:14: YAML ends a value at a comma",
		"```yaml\ncount: 1\n```":               "1:1: this is a fence from Markdown",
		"%YAML 2.0\n---\ncount: 1":             "1:1: YAML cannot read a line that starts with %",
		"%YAML 1.2\ncount: 1":                  "2:6: YAML cannot read a line that starts with %",
		"%YAML 1.2\n---\ntruth: {<<: 1}":       "3:9: << merges only maps",
		"truth: {a:1}":                         `1:9: YAML takes this for a key with no value`,
		"truth: {{a: 1}}":                      "1:9: a key must be a word",
		"mean: " + strings.Repeat("[", 20_000): "1:10007: lists and maps are nested deeper than the limit",
		"mean: " + strings.Repeat("[", 99) + strings.Repeat("]", 99): "1:70: lists and maps are nested deeper than the limit",
		strings.Repeat("#", MaxFileSize+1):                           "1:1: the file is larger than the limit of 8 MiB",
	} {
		if _, err := decode(text); err == nil || !strings.HasPrefix(err.Error(), "x.yaml:"+want) {
			t.Errorf("%.40q gives %v; want %s", text, err, want)
		}
	}
}

func TestMisreadExpressionsSayToQuote(t *testing.T) {
	for _, text := range []string{
		"count: d == 2 ? 50 : 10",
		"truth: {a: d == 2 ? 50 : 10}",
		"truth: {a: min(d, 1)}",
		"mean: [min(d, 1), 3]",
		"mean: [d == 2 ? 50 : 10]",
		"mean:\n  - d == 2 ? 50 : 10",
		"starts: [pad([-2]), pad([2])]",
		"count: [1, 2][d] * 3",
		"keep: !d",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), "put the whole expression in quotes") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestOnlyFaultsOfACaseNameIt(t *testing.T) {
	for text, named := range map[string]bool{"count: d - 2": true, "mean: [which]": true, "count: 0": false, "count: 1 +": false, "cuont: d": false} {
		if _, err := decode(text); strings.Contains(InCase(err, values).Error(), "in the case") != named {
			t.Errorf("%q gives %v", text, InCase(err, values))
		}
	}
}

func TestAliasBombIsRefused(t *testing.T) {
	lines := []string{"a: &a [1, 1]"}
	for c := 'b'; c <= 'z'; c++ {
		lines = append(lines, fmt.Sprintf("%c: &%[1]c [%s]", c, strings.Repeat("*"+string(c-1)+", ", 9)))
	}
	if _, err := decode(strings.Join(lines, "\n")); err == nil || !strings.Contains(err.Error(), "with its aliases written out") {
		t.Errorf("got %v", err)
	}
}

func TestPathsAreRelativeToTheSource(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "y.csv")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, written := range []string{"y.csv", path} {
		node, _ := Parse(Source{Folder: folder + "/", Text: "data: " + written})
		var s settings
		if err := node.Decode(&s, nil); err != nil || string(s.Data) != path {
			t.Errorf("%s gives %s, %v", written, s.Data, err)
		}
	}
}

func TestCaseValue(t *testing.T) {
	for text, want := range map[string]expression.Value{
		"1e3": expression.Number(1000), "1/4": expression.Number(0.25), "10 * d": expression.Number(20), "true": expression.Number(1),
		"wide": expression.Text("wide"), `"2"`: expression.Text("2"), "2020-01-02": expression.Text("2020-01-02"), "a/b.csv": expression.Text("a/b.csv"),
	} {
		if got, err := parse(t, text).CaseValue(values); err != nil || got != want {
			t.Errorf("%s gives %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{".nan", "[1]", ""} {
		if got, err := parse(t, text).CaseValue(values); err == nil {
			t.Errorf("%q gives %v; want an error", text, got)
		}
	}
}

func TestDatesAndCodesAreNotArithmetic(t *testing.T) {
	for text := range strings.FieldsSeq("2024-10 2024-10-01 1-2-2024 1/2/2024 01/02 2024/03 1.2.2024 2024_10 2024-10-01T12:30 12:30 18-24 0.5-1.5 007 +1-555-1234 12345678901234567891") {
		if got, err := parse(t, text).CaseValue(values); err != nil || got != expression.Text(text) {
			t.Errorf("%s gives %#v, %v; want the text", text, got, err)
		}
	}
	for text, want := range map[string]expression.Number{
		"0": 0, "-3": -3, "0.05": 0.05, "1.05": 1.05, "1e-05": 1e-5, "-1/4": -0.25, "1/1000": 0.001, "1 / 2000": 0.0005, "10 - 1": 9, "d-1": 1,
		"10_000": 1e4, "1_000_000": 1e6, "100000000000000000000": 1e20, "log1p(0)": 0,
	} {
		if got, err := parse(t, text).CaseValue(values); err != nil || got != want {
			t.Errorf("%s gives %#v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"10/2024", "2024/10", "2023/24", "2023/2024"} {
		if _, err := parse(t, text).CaseValue(values); err == nil || !strings.Contains(err.Error(), "a date or a fraction") {
			t.Errorf("%s gives %v; want both readings", text, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("count: 1e5\nmean: &m [1, d]\nstarts: [*m, \"pad([1])\"]\nmover: {kind: leap, height: 2}")
	f.Add("parameters:\n  z: &z {size: 1}\n  a: {<<: *z}\ncovariance: [[1, 0], [0, 1]]\nkeep: yes\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decode(text); err != nil && !strings.HasPrefix(err.Error(), "x.yaml:") {
			t.Fatalf("the error %q has no position", err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	node := parse(b, `{count: "d == 2 ? 50 : 10", starts: ["pad([-2])", "pad([2])"], covariance: d / 10, mover: {kind: leap, height: d}}`)
	for b.Loop() {
		if err := node.Decode(new(settings), values); err != nil {
			b.Fatal(err)
		}
	}
}
