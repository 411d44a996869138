package run

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Publishing works in a hidden folder, so that a table's own folder is never seen half changed.
const (
	workDir = ".runner-publishing"
	// stagedDir holds new files, all the runner's own.
	stagedDir = workDir + "/staged"
	// asideDir holds the folders of tables while their parts are replaced. They may hold users' files.
	asideDir = workDir + "/aside"
)

// publish replaces the folder's tables and manifest. Wherever it is stopped,
// the tables that can be seen are whole and of one version.
func publish(ctx context.Context, dir string, manifest results.Manifest, splitters []*splitter, notify func(string)) error {
	previous, err := publishedTables(dir)
	if err != nil {
		return err
	}
	// All that needs much space is written first, so a full disk costs no earlier result.
	var changed []string
	for _, s := range present(splitters) {
		t, err := s.finished()
		if err != nil {
			return err
		}
		manifest.Tables = append(manifest.Tables, t)
		if !t.InPlace(dir) {
			changed = append(changed, t.Name)
			if err := stage(ctx, filepath.Join(dir, stagedDir, t.Name), t.Parts, s.tasks); err != nil {
				return err
			}
		}
	}
	if err := checkTables(dir, manifest.Tables); err != nil {
		return err
	}
	secrets := manifest.Experiment.Withhold()
	manifest.Experiment.Withheld, manifest.Finished = len(secrets) > 0, time.Now()
	if err := stageManifest(dir, manifest); err != nil {
		return err
	}
	names := manifest.TableNames()
	noteStrays(dir, slices.Concat(previous, names), notify)
	dropped := slices.DeleteFunc(slices.Clone(previous), func(name string) bool { return slices.Contains(names, name) })
	if len(changed)+len(dropped) > 0 {
		if err := removeStale(ctx, dir, notify); err != nil {
			return err
		}
		if err := swap(dir, manifest.Experiment, previous, changed, dropped); err != nil {
			return err
		}
	}
	if err := keepSecrets(dir, secrets); err != nil {
		return err
	}
	return commitManifest(dir, names)
}

func stage(ctx context.Context, folder string, parts []results.Part, tasks []*pipeline.Task) error {
	for i, part := range parts {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		in, err := tasks[i].Output(parquetOutput).Open()
		if err != nil {
			return err
		}
		if err := errors.Join(writeSynced(filepath.Join(folder, part.File), in), in.Close()); err != nil {
			return err
		}
	}
	return nil
}

func writeSynced(path string, in io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, in); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// swap takes all outdated tables away before it shows any new one.
func swap(dir string, e results.Experiment, previous, changed, dropped []string) error {
	if err := markIncomplete(dir, e, slices.Concat(previous, changed)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, asideDir), 0o777); err != nil {
		return err
	}
	for _, name := range slices.Concat(changed, dropped) {
		if isFolder(filepath.Join(dir, name)) {
			if err := os.Rename(filepath.Join(dir, name), filepath.Join(dir, asideDir, name)); err != nil {
				return err
			}
		}
	}
	for _, name := range changed {
		if err := refill(dir, name); err != nil {
			return err
		}
	}
	return returnUsersFiles(dir)
}

// refill gives the folder that was put aside its new parts, and puts it back.
func refill(dir, name string) error {
	staged, aside := filepath.Join(dir, stagedDir, name), filepath.Join(dir, asideDir, name)
	if err := os.MkdirAll(aside, 0o777); err != nil {
		return err
	}
	if _, err := removeParts(aside); err != nil {
		return err
	}
	parts, _, err := results.List(staged)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := os.Rename(filepath.Join(staged, part), filepath.Join(aside, part)); err != nil {
			return err
		}
	}
	if err := syncFolder(aside); err != nil {
		return err
	}
	return os.Rename(aside, filepath.Join(dir, name))
}

// removeParts returns the names of the files that are left.
func removeParts(folder string) ([]string, error) {
	parts, others, err := results.List(folder)
	for _, part := range parts {
		err = errors.Join(err, os.Remove(filepath.Join(folder, part)))
	}
	return others, err
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Some network file systems cannot sync a folder.
	return folder.Close()
}

// returnUsersFiles empties the folders that are still aside of their parts,
// and puts back those that hold anything else.
func returnUsersFiles(dir string) error {
	folders, err := os.ReadDir(filepath.Join(dir, asideDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, f := range folders {
		aside := filepath.Join(dir, asideDir, f.Name())
		others, err := removeParts(aside)
		if err == nil && len(others) > 0 {
			err = os.Rename(aside, filepath.Join(dir, f.Name()))
		} else if err == nil {
			err = os.Remove(aside)
		}
		if err != nil {
			return err
		}
	}
	return os.Remove(filepath.Join(dir, asideDir))
}

// tidy removes what publishing left behind, whether it ended or was stopped.
func tidy(dir string) error {
	if err := returnUsersFiles(dir); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(dir, workDir))
}
