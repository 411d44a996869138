package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
)

// stageManifest writes a manifest that commitManifest then puts in place.
func stageManifest(dir string, m results.Manifest) error {
	return writeManifest(m, filepath.Join(dir, stagedDir, results.ManifestName))
}

func commitManifest(dir string, tables []string) error {
	if err := os.Rename(filepath.Join(dir, stagedDir, results.ManifestName), filepath.Join(dir, results.ManifestName)); err != nil {
		return err
	}
	return errors.Join(syncFolder(dir), writeNote(dir, tablesFile, strings.Join(tables, "\n")))
}

// keepSecrets replaces those of the earlier run, in a file that only its owner can read.
func keepSecrets(dir string, secrets map[string]json.RawMessage) error {
	path := filepath.Join(dir, results.SecretsFile)
	if err := os.RemoveAll(path); err != nil || len(secrets) == 0 {
		return err
	}
	data, err := json.Marshal(secrets)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// markIncomplete replaces the manifest by one that names every folder that may
// hold parts, so that the next run knows them if this one is stopped.
func markIncomplete(dir string, e results.Experiment, tables []string) error {
	m := results.Manifest{Format: results.Format, Experiment: results.Experiment{Origin: e.Origin, Replay: e.Replay}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(tables))) {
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
