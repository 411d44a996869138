package setting

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// A File is the path of a file that an experiment reads. The user writes it
// relative to the experiment file; the reader of that file resolves it.
type File string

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
	// Opening a named pipe would wait for a writer.
	return os.OpenFile(string(f), os.O_RDONLY|syscall.O_NONBLOCK, 0)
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
