package process

import (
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
	if got := m.namedFiles(); !slices.Equal(got, want[:4]) {
		t.Errorf("got %v, want %v", got, want[:4])
	}
}
