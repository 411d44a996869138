package datafile

import (
	"fmt"
	"io"
	"sync"
	"time"
	"weak"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// A version is one state of a file.
type version struct {
	path     string
	size     int64
	modified time.Time
}

// A reading is a version of a file, read in one way.
type reading struct {
	version
	Options
}

// tables holds the tables that are still in use, so that the cases of a grid and the tasks of a run share one.
var tables = struct {
	sync.Mutex
	of map[reading]weak.Pointer[Table]
}{of: map[reading]weak.Pointer[Table]{}}

// Read reads the data file at path, which may be built in. Callers share the table.
func Read(path string, options Options) (table *Table, err error) {
	tables.Lock()
	defer tables.Unlock()
	err = visit(path, func(v version, data *io.SectionReader) error {
		if table = tables.of[reading{v, options}].Value(); table == nil {
			table, err = parse(path, options, data, v.reopen)
			tables.of[reading{v, options}] = weak.Make(table)
		}
		return err
	})
	return table, err
}

// visit lets use read the file as it is now.
func visit(path string, use func(version, *io.SectionReader) error) error {
	file, err := setting.File(path).Open()
	if err != nil {
		return err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file; name a CSV or Parquet file", path)
	case info.Size() > MaxBytes:
		return bytesError(path)
	default:
		return use(version{path, info.Size(), info.ModTime()}, io.NewSectionReader(file.(io.ReaderAt), 0, info.Size()))
	}
}

func (v version) reopen(use func(*io.SectionReader) error) error {
	return visit(v.path, func(now version, data *io.SectionReader) error {
		if now != v {
			return changedError(v.path)
		}
		return use(data)
	})
}

func changedError(path string) error {
	return fmt.Errorf("%s changed while it was in use; run again", path)
}
