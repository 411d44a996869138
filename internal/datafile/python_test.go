//go:build integration

package datafile

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestParquetFromPandasAndDuckDB(t *testing.T) {
	write := exec.Command(testenv.Python(t, "pandas", "pyarrow", "duckdb", "fastparquet"), filepath.Join(testenv.Root(), "internal/datafile/testdata/write_parquet.py"))
	write.Dir = t.TempDir()
	if output, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for file, singles := range map[string][]string{"pandas.parquet": {"single"}, "duckdb.parquet": {"single", "short", "long", "huge"}} {
		data, err := os.ReadFile(filepath.Join(write.Dir, file))
		if err != nil {
			t.Fatal(err)
		}
		want := map[string][]float64{"double": {0.1234567890123456, -2.125}, "flag": {1, 0}, "small": {1, -2}, "unsigned": {1, 4e9}}
		for _, name := range singles {
			want[name] = []float64{1.125, -2}
		}
		for name, values := range want {
			if got, err := numbers(string(data), name); err != nil || !slices.Equal(got, values) {
				t.Errorf("%s: %s = %v, %v; want %v", file, name, got, err, values)
			}
		}
		if table, err := Read(filepath.Join(write.Dir, file), Options{}); err != nil || table.Find("day").Text(1) != "2020-01-02" {
			t.Errorf("%s: the second day is not read as 2020-01-02: %v", file, err)
		}
		for name, cause := range map[string]string{"gap": `row 2, column "gap": the cell is empty`, "label": `"a" is not`, "day": "a date, time or duration", "nested": "no column"} {
			if got, err := numbers(string(data), name); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: %s = %v, %v; want an error with %q", file, name, got, err, cause)
			}
		}
	}
	for _, file := range []string{"times.parquet", "fastparquet.parquet"} {
		data, err := os.ReadFile(filepath.Join(write.Dir, file))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := numbers(string(data), "x"); err != nil || !slices.Equal(got, []float64{1.5, -2}) {
			t.Errorf("%s: x = %v, %v", file, got, err)
		}
		if got, err := numbers(string(data), "time"); err == nil || !strings.Contains(err.Error(), "a date, time or duration") {
			t.Errorf("%s: time = %v, %v", file, got, err)
		}
	}
}
