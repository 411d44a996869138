package setting

import (
	"io"
	"io/fs"
	"os"
	"strings"
)

// BuiltinPrefix starts the path of a file that is embedded in the program.
const BuiltinPrefix = "builtin:"

// Builtin holds the files of the built-in experiments. Every process of one
// program has them, so a task can read them on any machine.
var Builtin fs.FS

// Open opens the file, be it on disk or built in.
func (f File) Open() (fs.File, error) {
	if name, embedded := strings.CutPrefix(string(f), BuiltinPrefix); embedded && Builtin != nil {
		return Builtin.Open(name)
	}
	return os.Open(string(f))
}

// Read returns the whole contents of the file.
func (f File) Read() ([]byte, error) {
	file, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
