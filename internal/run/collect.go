package run

import (
	"context"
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

// Collect empties the cache in dir of all but the entries behind the published
// tables, and those that an unfinished run has written.
func Collect(ctx context.Context, dir string) (pipeline.Freed, error) {
	if _, err := publishedTables(dir); err != nil {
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
		err = errors.Join(err, slurm.Clean(cache.Dir()), cache.ForgetSaved())
	}
	return freed, errors.Join(err, tidy(dir))
}
