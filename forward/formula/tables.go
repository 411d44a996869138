package formula

import (
	"sync"
	"time"
	"weak"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A version is one state of a data file.
type version struct {
	path     setting.File
	size     int64
	modified time.Time
}

// tables holds the data files that some target still uses, so that the cases of
// a grid and the tasks of a run share one copy.
var tables = struct {
	sync.Mutex
	of map[version]weak.Pointer[datafile.Table]
}{of: map[version]weak.Pointer[datafile.Table]{}}

func readTable(path setting.File) (*datafile.Table, error) {
	file, err := path.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	v := version{path, info.Size(), info.ModTime()}

	tables.Lock()
	defer tables.Unlock()
	table := tables.of[v].Value()
	if table == nil {
		table, err = datafile.Read(string(path))
		tables.of[v] = weak.Make(table)
	}
	return table, err
}
