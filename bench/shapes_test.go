package main

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/experiments"
	programs "github.com/roadrunner/roadrunner/internal/process"
)

func TestMain(m *testing.M) {
	standIn()
	os.Exit(m.Run())
}

func TestEveryShapeOfTheSurveyIsValid(t *testing.T) {
	server := httptest.NewServer(umbridgeServer())
	defer server.Close()
	defer programs.Release()
	b := &bench{folder: t.TempDir()}
	if err := b.writeShapeFiles(); err != nil {
		t.Fatal(err)
	}
	for _, s := range allShapes() {
		if strings.HasSuffix(s.label, "cases") {
			s.settings = append(s.settings, "targets.grid.s=[1]")
		}
		_, err := experiments.Load(filepath.Join(b.folder, "mixture.yaml"), s.at(server.URL).settings...)
		if err != nil {
			t.Errorf("%s: %v\nA model that needs more than a dimension needs an entry in models.", s.label, err)
		}
	}
}
