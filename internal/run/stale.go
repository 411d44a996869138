package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
)

// tablesFile names the published tables, for a run that finds the manifest gone.
const tablesFile = results.CacheDir + "/runner.tables"

// publishedTables names the folders that earlier runs filled. Parts in any
// other folder may be a user's copy of a table.
func publishedTables(dir string) ([]string, error) {
	m, err := results.ReadManifest(dir)
	if errors.Is(err, os.ErrNotExist) {
		return slices.DeleteFunc(strings.Fields(readNote(dir, tablesFile)), func(name string) bool { return results.CheckName(name) != nil }), nil
	}
	return m.TableNames(), err
}

// noteStrays tells of folders with parts that are none of the tables, where no
// manifest says whose they are.
func noteStrays(dir string, tables []string, notify func(string)) {
	if _, err := os.Stat(filepath.Join(dir, results.ManifestName)); err == nil {
		return
	}
	folders, _ := os.ReadDir(dir) // The note is a courtesy.
	for _, f := range folders {
		path := filepath.Join(dir, f.Name())
		if parts, _, _ := results.List(path); len(parts) > 0 && !slices.Contains(tables, f.Name()) {
			notify(path + " is no table of this experiment; it stays, since it may be your copy")
		}
	}
}

// removeStale removes the report and the replay of tables that are about to change.
func removeStale(ctx context.Context, dir string, notify func(string)) error {
	removed, edited, err := results.RemoveDerived(dir)
	if err != nil {
		return err
	}
	if removed > 0 {
		notify("removed the report of the earlier tables; for a new one: runner report " + dir)
	}
	for _, path := range edited {
		notify(path + " shows earlier results; it stays, since it was edited")
	}
	replay := filepath.Join(dir, results.ReplayDir)
	if m, _ := results.ReadManifest(replay); !m.Experiment.Replay || !isFolder(replay) {
		return nil
	}
	if err := removeRun(ctx, replay); err != nil {
		notify(fmt.Sprintf("%s replays the earlier run, and could not be removed: %v", replay, err))
	} else {
		notify("removed the replay of the earlier run in " + replay)
	}
	return nil
}

// removeRun removes all that the runner wrote in dir, and dir itself if that was all.
func removeRun(ctx context.Context, dir string) error {
	unlock, err := lock(dir)
	if err != nil {
		return err
	}
	tables, err := publishedTables(dir)
	for _, name := range tables {
		if folder := filepath.Join(dir, name); isFolder(folder) {
			_, failure := removeParts(folder)
			err = errors.Join(err, failure)
			_ = syscall.Rmdir(folder) // It fails, as it should, unless the folder is empty.
		}
	}
	_, _, failure := results.RemoveDerived(dir)
	cache, unopened := pipeline.OpenCache(filepath.Join(dir, results.CacheDir))
	if err = errors.Join(err, failure, unopened); err == nil {
		_, err = cache.Collect(ctx, func(pipeline.Entry) bool { return false })
	}
	unlock()
	if err != nil {
		return err
	}
	for _, name := range []string{results.ManifestName, results.UnfinishedFile, results.SecretsFile, forcedFile, usedFile, tablesFile, lockFile, results.CacheDir, "."} {
		_ = os.Remove(filepath.Join(dir, name)) // Some are absent, and the folders may hold the user's files.
	}
	return nil
}

// isFolder does not follow a link, since the runner makes none.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
