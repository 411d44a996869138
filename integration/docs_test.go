//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// fence matches a block of code, with its indentation, language, option and text.
var fence = regexp.MustCompile("(?ms)^( *)```(\\w*) *([^\\n]*)\\n(.*?)^ *```$")

// TestDocs follows each page from top to bottom in an empty folder, as docs/development.md describes.
func TestDocs(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	must(t, err)
	for _, page := range append(pages, filepath.Join(testenv.Root(), "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			must(t, err)
			folder := t.TempDir()
			for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
				code := strings.ReplaceAll("\n"+block[4], "\n"+block[1], "\n")[1:]
				follow(t, folder, block[2], block[3], code)
			}
		})
	}
}

func follow(t *testing.T, folder, language, option, code string) {
	name, save := strings.CutPrefix(option, "file=")
	switch {
	case save:
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(code), 0o666))
	case option == "skip":
	case option != "":
		t.Errorf("unknown option %q; a block takes skip or file=NAME", option)
	case language == "sh":
		run(t, folder, "bash", "-e", "-o", "pipefail", "-c", code)
	case language == "python":
		run(t, folder, testenv.Python(t, "pandas", "pyarrow", "duckdb", "arviz"), "-c", code)
	case language == "sql":
		run(t, folder, testenv.Python(t, "duckdb"), "-c", fmt.Sprintf("import duckdb; print(duckdb.sql(%q))", code))
	}
}
