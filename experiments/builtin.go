package experiments

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Each builtin/NAME.yaml is a built-in experiment. Its data files lie beside it.
//
//go:embed builtin
var embedded embed.FS

const extension = ".yaml"

// Reading the embedded folder by a valid path cannot fail.
func init() { setting.Builtin, _ = fs.Sub(embedded, "builtin") }

// builtinFile returns the contents of a built-in file, or nil if there is none of that name.
func builtinFile(name string) []byte {
	contents, _ := fs.ReadFile(setting.Builtin, name)
	return contents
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
	names, _ := fs.Glob(setting.Builtin, "*"+extension)
	for i, file := range names {
		names[i] = stem(file)
	}
	slices.Sort(names)
	return names
}

func builtinSource(name string) (config.Source, bool) {
	text := builtinFile(name + extension)
	return config.Source{Name: setting.BuiltinPrefix + name + extension, Folder: setting.BuiltinPrefix, Text: string(text)}, text != nil
}
