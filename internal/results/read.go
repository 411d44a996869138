package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/roadrunner/roadrunner/internal/table"
)

// A Folder is a finished run.
type Folder struct {
	Dir string
	Manifest
	// Outdated is true if a later run in this folder has started and has not
	// finished, so that the tables may not be the ones that the user expects.
	Outdated bool
	// whole holds the settings with secrets, if the manifest itself has them. No reader sees those.
	whole map[string]json.RawMessage
	// selector is set by [Folder.Select].
	selector *selector
}

// Open reads the manifest of the finished run in dir.
func Open(dir string) (*Folder, error) {
	m, err := ReadManifest(dir)
	_, absent := os.Stat(filepath.Join(dir, UnfinishedFile))
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case missing && absent != nil:
		return nil, noRun(dir)
	case err != nil && !missing:
		return nil, err
	case !m.Complete:
		return nil, fmt.Errorf("the run in %s has not finished: if it was stopped, the same command resumes it", dir)
	}
	whole := m.Experiment.Withhold()
	return &Folder{Dir: dir, Manifest: m, Outdated: absent == nil, whole: whole}, nil
}

// DefaultDir is the folder of an experiment's run, unless the user chooses another.
func DefaultDir(experiment string) string { return filepath.Join("outputs", experiment) }

// noRun looks for the run that was meant by a table, an experiment or a folder of runs.
func noRun(dir string) error {
	if parts, _, _ := List(dir); len(parts) > 0 {
		return fmt.Errorf("%s is a table; give its run's folder, %s", dir, filepath.Join(dir, ".."))
	}
	nearby := []string{DefaultDir(strings.TrimSuffix(filepath.Base(dir), filepath.Ext(dir)))}
	inside, _ := os.ReadDir(dir) // It need not be a folder.
	for _, entry := range inside {
		nearby = append(nearby, filepath.Join(dir, entry.Name()))
	}
	for _, other := range nearby {
		if _, err := os.Stat(filepath.Join(other, ManifestName)); err == nil {
			return fmt.Errorf("%s holds no run; give a run's folder, such as %s", dir, other)
		}
	}
	return fmt.Errorf("%s holds no run: it has no %s", dir, ManifestName)
}

// Table returns the description of the named table.
func (f *Folder) Table(name string) (Table, error) {
	names := f.TableNames()
	if i := slices.Index(names, name); i >= 0 {
		return f.Tables[i], nil
	}
	return Table{}, fmt.Errorf("%s has no table %q; its tables are %s", f.Dir, name, strings.Join(names, ", "))
}

// Has reports whether a stage has a table for the output.
func (f *Folder) Has(stage, output string) bool {
	return slices.ContainsFunc(f.Tables, func(t Table) bool { return t.Stage == stage && t.Output() == output })
}

// Batches streams the named columns of a table, or all if none is named.
// Each part is checked against its hash before any of its rows is given.
func (f *Folder) Batches(name string, columns ...string) iter.Seq2[table.Batch, error] {
	return f.Search(name, nil, columns...)
}

// Search is like Batches, but passes over the row groups that the filter rejects.
func (f *Folder) Search(name string, keep table.Filter, columns ...string) iter.Seq2[table.Batch, error] {
	return func(yield func(table.Batch, error) bool) {
		t, err := f.Table(name)
		if err != nil {
			yield(table.Batch{}, err)
			return
		}
		if f.selector != nil && f.selector.table == name {
			yield, columns = f.selector.filter(yield), nil
		}
		for _, part := range t.Parts {
			if !part.read(filepath.Join(f.Dir, name), keep, columns, yield) {
				return
			}
		}
	}
}

// Read returns the named columns of a whole table, or all if none is named.
func (f *Folder) Read(name string, columns ...string) (table.Batch, error) {
	return table.Collect(f.Batches(name, columns...))
}

// read reports whether to go on to the next part.
func (p Part) read(folder string, keep table.Filter, columns []string, yield func(table.Batch, error) bool) bool {
	refuse := func(err error) bool {
		yield(table.Batch{}, fmt.Errorf("%w; run the experiment again to restore it", err))
		return false
	}
	file, err := os.Open(filepath.Join(folder, p.File))
	if err != nil {
		return refuse(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return refuse(err)
	}
	rows, unreadable := table.OpenParquet(file, info.Size())
	if unreadable == nil && keep != nil && !rows.Narrow(keep) {
		return true
	}
	if err := cmp.Or(p.verify(file), unreadable); err != nil {
		return refuse(err)
	}
	for batch, err := range rows.Batches(columns...) {
		if err != nil {
			err = fmt.Errorf("%s: %w", file.Name(), err)
		}
		if !yield(batch, err) || err != nil {
			return false
		}
	}
	return true
}
