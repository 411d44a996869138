package stages

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/table"
)

func init() {
	Register("test_count", "Counts the rows of its inputs.", func() Kind { return &countRows{} })
}

type countRows struct {
	Inputs
	Fault string `json:"fault"`
}

func (c *countRows) Run(_ context.Context, inputs []Table) (Table, error) {
	out := Table{{Name: "table", Texts: c.From}, {Name: "rows"}, {Name: "largest"}}
	for _, in := range inputs {
		out[1].Ints = append(out[1].Ints, int64(len(in[0].Texts)))
		out[2].Floats = append(out[2].Floats, slices.Max(append(in.Column("x1").Floats, -1)))
	}
	switch c.Fault {
	case "panic":
		return Table{out[len(inputs)+5]}, nil
	case "ragged":
		out[1].Ints = out[1].Ints[1:]
	}
	return out, nil
}

func TestAKindOfOnesOwnMakesATableOfTables(t *testing.T) {
	const text = `
targets: {grid: {a: [1, 2]}, model: {kind: normal, dimension: 1}}
sample: {from: targets, samplers: {rwm: {covariance: 1}}, iterations: 41000, burn_in: 0, keep: {draws: true}}
count: {kind: test_count, from: [sample_draws, sample], fault: %q}
again: {kind: test_count, from: count}`
	dir := t.TempDir()
	r := runIn(t, dir, fmt.Sprintf(text, ""))
	if parts := must(r.Table("sample_draws"))(t).Parts; len(parts) < 2 {
		t.Errorf("the draws have %d parts, so joining them is not tested", len(parts))
	}
	near(t, "the rows", r.rows("count").numbers("rows"), 82000, 2)
	near(t, "the largest draw", r.rows("count").numbers("largest"), slices.Max(table.Float("x1").Of(must(r.Read("sample_draws", "x1"))(t))), -1)
	near(t, "the rows of the counts", r.rows("again").numbers("rows"), 2)
	for fault, want := range map[string]string{"panic": "own_test.go", "ragged": `"rows" has 1 values`} {
		r := runIn(t, dir, fmt.Sprintf(text, fault))
		if failures := strings.Join(r.summary.Failures.First, "\n"); !strings.Contains(failures, want) || !strings.Contains(failures, "the table count could not be made") {
			t.Errorf("the failures are %s, want %s", failures, want)
		}
		if names := r.TableNames(); !slices.Contains(names, "sample_draws") || slices.Contains(names, "count") || slices.Contains(names, "again") {
			t.Errorf("after a failure, the tables are %v", names)
		}
	}
}
