//go:build integration

package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

const compareRows = `
import json, sys, duckdb, fastparquet, pyarrow, pyarrow.parquet as pq
want = json.load(sys.stdin)
first = pq.read_table(sys.argv[1])
fast = pyarrow.Table.from_pandas(fastparquet.ParquetFile(sys.argv[1]).to_pandas(), first.schema)
for table in first, duckdb.read_parquet(sys.argv[1]).to_arrow_table(), fast:
    assert [f"{f.name} {f.type}" for f in table.schema] == [
        "sampler string", "d double", "absent double", "value double", "count int64", "name string"], table.schema
    got = table.to_pydict()
    assert set(got["sampler"]) == {"am"} and set(got["d"]) == {2} and set(got["absent"]) == {None}
    assert got["value"] == [float(v) if v else None for v in want["value"]]
    assert got["count"] == want["count"]
    assert got["name"] == [v or None for v in want["name"]]
`

func TestOtherReadersGetEveryValue(t *testing.T) {
	python := testenv.Python(t, "pyarrow", "duckdb", "fastparquet")
	c, path := random(manyRows), filepath.Join(t.TempDir(), "part.parquet")
	must(t, os.WriteFile(path, c.parquet(t, 5000), 0o666))
	values, counts := make([]string, manyRows), make([]*int64, manyRows)
	for i, v := range c.values {
		if !math.IsNaN(v) {
			values[i] = fmt.Sprint(v)
		}
		if c.counts[i] != NullInt {
			counts[i] = &c.counts[i]
		}
	}
	want, err := json.Marshal(map[string]any{"value": values, "count": counts, "name": c.names})
	must(t, err)
	command := exec.Command(python, "-c", compareRows, path)
	command.Stdin = bytes.NewReader(want)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
