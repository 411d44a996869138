package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
)

// previousManifest returns the folder's manifest, or an empty one.
func previousManifest(dir string) (results.Manifest, error) {
	m, err := results.ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return results.Manifest{}, nil
	}
	return m, err
}

// stageManifest writes a manifest that commitManifest then puts in place.
func stageManifest(dir string, m results.Manifest) error {
	return writeManifest(m, filepath.Join(dir, stagedDir, results.ManifestName))
}

func commitManifest(dir string) error {
	if err := os.Rename(filepath.Join(dir, stagedDir, results.ManifestName), filepath.Join(dir, results.ManifestName)); err != nil {
		return err
	}
	return syncFolder(dir)
}

// markIncomplete replaces the manifest by one that names every folder that may
// hold parts, so that the next run knows them if this one is stopped.
func markIncomplete(dir string, previous results.Manifest, added []string) error {
	for _, t := range previous.Tables {
		added = append(added, t.Name)
	}
	m := results.Manifest{Format: results.Format}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(added))) {
		m.Tables = append(m.Tables, results.Table{Name: name})
	}
	staged := filepath.Join(dir, stagedDir, "_incomplete.json")
	if err := writeManifest(m, staged); err != nil {
		return err
	}
	return os.Rename(staged, filepath.Join(dir, results.ManifestName))
}

func writeManifest(m results.Manifest, path string) error {
	// Indenting triples the size, and nobody reads a large grid's manifest by eye.
	const longestIndented = 1 << 20
	data, err := json.Marshal(m)
	if err == nil && len(data) <= longestIndented {
		data, err = json.MarshalIndent(m, "", "  ")
	}
	if err != nil {
		return err
	}
	return writeSynced(path, bytes.NewReader(append(data, '\n')))
}
