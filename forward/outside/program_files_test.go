package outside

import (
	"os"
	"path/filepath"
	"testing"
)

// Planning starts a process, which may lie idle long before a task hashes the model's files.
func TestNoProcessOutlivesAnEdit(t *testing.T) {
	dir := t.TempDir() + string(filepath.Separator)
	for _, answer := range []string{"1", "22"} {
		if err := os.WriteFile(dir+"model.sh", []byte("while read -r line; do echo ["+answer+"]; done"), 0o666); err != nil {
			t.Fatal(err)
		}
		target, err := build(t, dir, program+"command: [sh, model.sh]")
		must(t, err)
		got, err := evaluate(target, []float64{0})
		wantValues(t, got, err, "["+answer+"]")
	}
}
