package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	buildName = regexp.MustCompile(`^[0-9a-f]{16}$`)
	// entryPath matches an entry, or the temporary file of one, within the cache.
	entryPath = regexp.MustCompile(`^[0-9a-f]{16}/[0-9a-f]/[0-9a-f]{32}(\.[A-Z2-7]{26})?$`)
)

// builds returns the builds that have a folder in the cache.
func (c *Cache) builds() []string {
	folders, _ := os.ReadDir(c.dir) // A cache that cannot be listed has none.
	var builds []string
	for _, f := range folders {
		if f.IsDir() && buildName.MatchString(f.Name()) {
			builds = append(builds, f.Name())
		}
	}
	return builds
}

func (c *Cache) inOtherBuild(key string) bool {
	return slices.ContainsFunc(c.builds(), func(build string) bool {
		_, err := os.Stat((&Cache{c.dir, build}).path(key))
		return err == nil
	})
}

// An Entry is a finished task's file in the cache.
type Entry struct {
	Build, Key string
	Written    time.Time
}

// Freed counts what was removed.
type Freed struct {
	Files int
	Bytes int64
}

// Collect removes the entries that keep rejects, and what killed tasks left
// half written. It touches no other file. No run may be using the cache.
func (c *Cache) Collect(ctx context.Context, keep func(Entry) bool) (Freed, error) {
	var freed Freed
	for _, build := range c.builds() {
		paths, err := fs.Glob(os.DirFS(c.dir), build+"/?/*")
		if err != nil {
			return freed, err
		}
		for _, path := range paths {
			if err := context.Cause(ctx); err != nil {
				return freed, err
			}
			if entryPath.MatchString(path) {
				if err := c.collect(build, filepath.Join(c.dir, path), keep, &freed); err != nil {
					return freed, err
				}
			}
		}
		// Removing a folder fails, as it should, unless it is empty.
		for _, digit := range "0123456789abcdef" {
			_ = os.Remove(filepath.Join(c.dir, build, string(digit)))
		}
		_ = os.Remove(filepath.Join(c.dir, build))
	}
	return freed, nil
}

func (c *Cache) collect(build, path string, keep func(Entry) bool, freed *Freed) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	key, _, temporary := strings.Cut(info.Name(), ".")
	if !temporary && keep(Entry{build, key, info.ModTime()}) {
		return nil
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	freed.Files++
	freed.Bytes += info.Size()
	return nil
}
