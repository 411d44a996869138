package experiments

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// ErrCannotCopy is wrapped by the errors of [Copy] that leave everything as it was.
var ErrCannotCopy = errors.New("nothing was written")

// Copy writes a built-in experiment and the data files that it names into
// folder, and returns their paths, the experiment's first. It overwrites
// nothing, though a data file may be there already with the same contents.
func Copy(name, folder string) ([]string, error) {
	name = strings.TrimSuffix(name, extension)
	source, found := builtinSource(name)
	if !found {
		return nil, fmt.Errorf("%w: there is no built-in experiment %q; %s", ErrCannotCopy, name, spelling.Hint(name, builtinNames()))
	}
	var paths []string
	for i, file := range append([]string{name + extension}, dataFiles(source)...) {
		path := filepath.Join(folder, file)
		if _, err := os.Lstat(path); err != nil {
			paths = append(paths, path)
		} else if existing, _ := os.ReadFile(path); i == 0 || !bytes.Equal(existing, builtinFile(file)) {
			return nil, fmt.Errorf("%w: %s already exists; move it away, or choose another folder with --out", ErrCannotCopy, path)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := create(path, builtinFile(filepath.Base(path))); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// dataFiles lists the built-in files, other than experiments, that a source mentions.
func dataFiles(source config.Source) []string {
	words := strings.FieldsFunc(source.Text, func(r rune) bool { return strings.ContainsRune(" \n,[]{}\"'", r) })
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		return builtinFile(word) == nil || strings.HasSuffix(word, extension)
	})
}

// create writes a new file whole, or not at all.
func create(path string, contents []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
