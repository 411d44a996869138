package experiments

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// Each builtin/NAME.yaml is a built-in experiment. Its data files lie beside it.
//
//go:embed builtin
var embedded embed.FS

const extension = ".yaml"

// builtinFiles holds the contents of the built-in files by name.
var builtinFiles = map[string][]byte{}

func init() {
	// Reading an embedded folder by a valid path cannot fail.
	setting.Builtin, _ = fs.Sub(embedded, "builtin")
	entries, _ := fs.ReadDir(setting.Builtin, ".")
	for _, entry := range entries {
		builtinFiles[entry.Name()], _ = fs.ReadFile(setting.Builtin, entry.Name())
	}
}

// A Builtin is an experiment that comes with the program.
type Builtin struct {
	Name, Description string
}

// Builtins lists the built-in experiments by name.
func Builtins() []Builtin {
	var builtins []Builtin
	for _, name := range builtinNames() {
		source, _ := builtinSource(name)
		// A test holds every built-in to be valid.
		root, _ := config.Parse(source)
		builtins = append(builtins, Builtin{name, root.Get("description").Text()})
	}
	return builtins
}

func builtinNames() []string {
	var names []string
	for file := range builtinFiles {
		if name, ok := strings.CutSuffix(file, extension); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func builtinSource(name string) (config.Source, bool) {
	text, found := builtinFiles[name+extension]
	return config.Source{Name: setting.BuiltinPrefix + name + extension, Folder: setting.BuiltinPrefix, Text: string(text)}, found
}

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
		} else if existing, _ := os.ReadFile(path); i == 0 || !bytes.Equal(existing, builtinFiles[file]) {
			return nil, fmt.Errorf("%w: %s already exists; move it away, or choose another folder with --out", ErrCannotCopy, path)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := create(path, builtinFiles[filepath.Base(path)]); err != nil {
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
		return builtinFiles[word] == nil || strings.HasSuffix(word, extension)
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
