package config

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// Folder is where the relative paths in the node start from, or "" if it was not written.
func (n Node) Folder() string {
	if n.value == nil {
		return ""
	}
	return n.value.source.Folder
}

// file resolves a path against the folder of the source that holds it, and
// checks that the file can be opened.
func (n Node) file(values Values) (setting.File, error) {
	path, err := n.word(values)
	if err != nil {
		return "", err
	}
	if path == "" {
		return "", n.Errorf("%s is empty; give the path of a file", n.name())
	}
	if !filepath.IsAbs(path) {
		path = n.Folder() + path
	}
	opened, err := setting.File(path).Open()
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", n.Errorf("cannot open %s: %v; paths are relative to the experiment file", path, cause.Err)
	} else if err != nil {
		return "", n.Locate(err)
	}
	return setting.File(path), opened.Close()
}
