package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A Cache is a folder of finished tasks' outputs. Each build of the program has
// its own subfolder, so none reuses another's work.
type Cache struct {
	dir   string
	build string
}

// OpenCache returns the cache in dir. It writes nothing.
func OpenCache(dir string) (*Cache, error) {
	build, err := Build()
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	return &Cache{dir, build}, err
}

// Dir returns the absolute path of the cache's folder.
func (c *Cache) Dir() string { return c.dir }

func (c *Cache) path(key string) string { return filepath.Join(c.dir, c.build, key[:1], key) }

// lookup returns the result that is stored under a key, after checking all its
// outputs against their hashes.
func (c *Cache) lookup(key string) (Result, error) {
	file, err := os.Open(c.path(key))
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	result, err := readResult(file)
	if err != nil {
		return Result{}, err
	}
	for _, output := range result.Outputs {
		if err := output.verify(file); err != nil {
			return Result{}, err
		}
	}
	return result, nil
}

// A Reason says why a task will run, or that it will not.
type Reason string

// The reasons that a preview gives.
const (
	Cached    Reason = "cached"
	New       Reason = "new or changed"
	NewBuild  Reason = "cached by another build"
	NewInputs Reason = "inputs will be computed"
	Damaged   Reason = "damaged in the cache"
	Failed    Reason = "failed last time"
	Outside   Reason = "depends on an outside program"
	Forced    Reason = "forced"
)

// reuse returns the cached result of a key, or the reason why there is none.
func (c *Cache) reuse(order Order) (Result, Reason) {
	result, err := c.lookup(order.Key)
	switch {
	case order.outdates(result.Round):
		return Result{}, Forced
	case errors.Is(err, fs.ErrNotExist):
		return Result{}, New
	case err != nil:
		return Result{}, Damaged
	case result.Messages.Counts[Failure] > 0:
		return Result{}, Failed
	}
	return result, Cached
}
