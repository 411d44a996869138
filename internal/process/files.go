package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// namedFiles returns the plain files that the command names: by a whole word,
// or within one, as in --data=y.csv or source('model.R').
func (m *Program) namedFiles() (files []setting.File) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`='"(),;<`, r) }
	for _, word := range m.Command {
		// A shell writes what follows a >.
		read, _, _ := strings.Cut(string(word), ">")
		for _, path := range append(strings.FieldsFunc(read, separates), string(word)) {
			if !filepath.IsAbs(path) {
				path = string(m.Folder) + path
			}
			if _, plain := stampOf(setting.File(path)); plain && !slices.Contains(files, setting.File(path)) {
				files = append(files, setting.File(path))
			}
		}
	}
	return files
}

// A stamp changes when a file is edited.
type stamp struct{ size, modified int64 }

func stampOf(file setting.File) (_ stamp, plain bool) {
	info, err := os.Stat(string(file))
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}, false
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}, true
}

func stampsOf(files []setting.File) (stamps []stamp) {
	for _, file := range files {
		s, _ := stampOf(file)
		stamps = append(stamps, s)
	}
	return stamps
}
