package gate_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/cli"
)

func TestFindingsHaveLabels(t *testing.T) {
	t.Chdir(t.TempDir())
	for out, data := range map[string]string{"old": "site,y\neast,1\nwest,2\n", "new": "site,y\neast,50\nnorth,90\n"} {
		for name, text := range map[string]string{"d.csv": data, "x.yaml": `stages:
  targets: {model: {kind: formula, data: d.csv, parameters: {a: {size: 2}}, density: ["y ~ normal(a[site], 1)"], truth: {a: [1, 2]}}}
  sample: {from: targets, replicates: 30, iterations: 1000}
  metrics: {from: sample, measure: [squared_error]}`} {
			if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		cli.Run(t.Context(), []string{"run", "x.yaml", "--out", out}, io.Discard, t.Output())
	}
	var shown strings.Builder
	cli.Run(t.Context(), []string{"compare", "old", "new"}, &shown, t.Output())
	for _, want := range []string{"a[1] (east)", "a[2] (north, was west)"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("the comparison lacks %q:\n%s", want, &shown)
		}
	}
}
