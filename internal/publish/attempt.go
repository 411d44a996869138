package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/pipeline/slurm"
)

const (
	// forcedFile is like UnfinishedFile, from the start of a forced run, and names its round.
	forcedFile = results.CacheDir + "/runner.forced"
	// usedFile lists the cache entries behind the published tables.
	usedFile = results.CacheDir + "/runner.used"
)

// readName returns the name in forcedFile or UnfinishedFile, or "".
func readName(dir, file string) string {
	name, _ := os.ReadFile(filepath.Join(dir, file)) // Without it, less is reused.
	return string(name)
}

// keepName returns the name in the file, after giving it a new one if it has none or afresh is set.
func keepName(dir, file string, afresh bool) (string, error) {
	if name := readName(dir, file); name != "" && !afresh {
		return name, nil
	}
	name := rand.Text()
	return name, os.WriteFile(filepath.Join(dir, file), []byte(name), 0o666)
}

// beginAttempt names the run, as the unfinished one if it resumes that. A forced run
// is always a new attempt, since an outside program may have changed.
func beginAttempt(dir string, options *pipeline.Options) (err error) {
	if options.Attempt, err = keepName(dir, results.UnfinishedFile, options.Force); err != nil {
		return err
	}
	if options.Round = readName(dir, forcedFile); options.Force {
		options.Round, err = keepName(dir, forcedFile, false)
	}
	return err
}

func endAttempt(dir, build string, keys []string) error {
	var used strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&used, "%s/%s\n", build, key)
	}
	if err := os.WriteFile(filepath.Join(dir, usedFile), []byte(used.String()), 0o666); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, forcedFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(filepath.Join(dir, results.UnfinishedFile))
}

// Collect empties the cache in dir of all but the entries behind the published
// tables, and those that an unfinished run has written.
func Collect(ctx context.Context, dir string) (pipeline.Freed, error) {
	if _, err := previousManifest(dir); err != nil {
		return pipeline.Freed{}, RefusedError{err}
	}
	if _, err := os.Stat(filepath.Join(dir, lockFile)); err != nil {
		return pipeline.Freed{}, RefusedError{fmt.Errorf("%s holds no run's cache", dir)}
	}
	unlock, err := lock(dir)
	if err != nil {
		return pipeline.Freed{}, err
	}
	defer unlock()
	list, err := os.ReadFile(filepath.Join(dir, usedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return pipeline.Freed{}, err
	}
	used := map[string]bool{}
	for entry := range strings.FieldsSeq(string(list)) {
		used[entry] = true
	}
	cache, err := pipeline.OpenCache(filepath.Join(dir, results.CacheDir))
	if err != nil {
		return pipeline.Freed{}, err
	}
	unfinished, absent := os.Stat(filepath.Join(dir, results.UnfinishedFile))
	if forced, err := os.Stat(filepath.Join(dir, forcedFile)); err == nil {
		unfinished = forced
	}
	freed, err := cache.Collect(ctx, func(e pipeline.Entry) bool {
		return used[e.Build+"/"+e.Key] || (absent == nil && !e.Written.Before(unfinished.ModTime()))
	})
	if absent != nil {
		err = errors.Join(err, slurm.Clean(cache.Dir()))
	}
	return freed, errors.Join(err, tidy(dir))
}
