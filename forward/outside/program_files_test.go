package outside

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Planning starts a process, which may lie idle long before a task hashes the model's files.
func TestNoProcessOutlivesAnEdit(t *testing.T) {
	dir := t.TempDir() + string(filepath.Separator)
	t.Cleanup(process.Release)
	for _, answer := range []string{"1", "22"} {
		if err := os.WriteFile(dir+"model.sh", []byte("while read -r line; do echo ["+answer+"]; done"), 0o666); err != nil {
			t.Fatal(err)
		}
		m := &Program{Program: process.Program{Folder: setting.File(dir), Command: []process.Word{"sh", "model.sh"}}, Common: Common{Timeout: defaultTimeout}}
		m.Parameters.Add("a")
		built, err := m.Target()
		if err != nil {
			t.Fatal(err)
		}
		model := built.(target).connect()
		got, err := model.evaluate(t.Context(), batch{Points: []coordinates{{0}}})
		if err = errors.Join(err, model.Close()); err != nil || fmt.Sprint(got[0]) != answer {
			t.Errorf("got %v, %v; want %s", got, err, answer)
		}
	}
}
