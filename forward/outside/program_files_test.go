package outside

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/internal/setting"
)

func TestCommandFiles(t *testing.T) {
	dir := t.TempDir() + string(filepath.Separator)
	var want []setting.File
	for _, name := range []string{"my model.py", "y.csv", "model.R", "whole", "log"} {
		if err := os.WriteFile(dir+name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		want = append(want, setting.File(dir+name))
	}
	m := &Program{Folder: setting.File(dir), Command: []Word{"sh", "my model.py", "--data=y.csv", "source('model.R') 2> log", ".", "", "absent", Word(dir + "whole")}}
	if got := m.findCommandFiles(); !slices.Equal(got, want[:4]) {
		t.Errorf("got %v, want %v", got, want[:4])
	}
}

// Planning starts a process, which may lie idle long before a task hashes the model's files.
func TestNoProcessOutlivesAnEdit(t *testing.T) {
	dir := t.TempDir() + string(filepath.Separator)
	t.Cleanup(Release)
	for _, answer := range []string{"1", "22"} {
		if err := os.WriteFile(dir+"model.sh", []byte("while read -r line; do echo ["+answer+"]; done"), 0o666); err != nil {
			t.Fatal(err)
		}
		m := &Program{Folder: setting.File(dir), Command: []Word{"sh", "model.sh"}, Common: Common{Timeout: defaultTimeout}}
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
