package results

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
)

// derivedName is the file that lists what was made from the tables, such as a
// report, with hashes. A file that does not have its hash is the user's.
const derivedName = "_derived.json"

type hashes map[string]string

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func readDerived(dir string) (listed hashes) {
	data, _ := os.ReadFile(filepath.Join(dir, derivedName))
	_ = json.Unmarshal(data, &listed) // Without the list, every file is the user's.
	maps.DeleteFunc(listed, func(name, _ string) bool { return !filepath.IsLocal(name) })
	return listed
}

// Derive writes files that were made from the tables, by their paths within
// dir, in place of those that it wrote there before.
func (f *Folder) Derive(dir string, files map[string][]byte) error {
	if now, err := ReadManifest(f.Dir); err != nil || !now.Finished.Equal(f.Finished) {
		return fmt.Errorf("another run has replaced the tables in %s meanwhile: try again", f.Dir)
	}
	before, listed := readDerived(dir), hashes{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		old, err := os.ReadFile(path)
		if !errors.Is(err, fs.ErrNotExist) && hashOf(old) != before[name] && !bytes.Equal(old, files[name]) {
			return fmt.Errorf("the runner did not write %s as it is now, so it will not replace it: move it away", path)
		}
		listed[name] = hashOf(files[name])
	}
	if _, _, err := RemoveDerived(dir); err != nil {
		return err
	}
	list, _ := json.MarshalIndent(listed, "", "  ") // Texts always have a JSON form.
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(dir, derivedName), list, 0o666)
	}
	for name, data := range files {
		if path := filepath.Join(dir, name); err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), renameio.WriteFile(path, data, 0o666))
		}
	}
	return err
}

// RemoveDerived removes what [Folder.Derive] wrote, but for the files that have been edited since.
func RemoveDerived(dir string) (removed int, edited []string, err error) {
	listed := readDerived(dir)
	if listed == nil {
		return 0, nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		path := filepath.Join(dir, name)
		switch data, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil || hashOf(data) != listed[name]:
			edited = append(edited, path)
		default:
			if err := os.Remove(path); err != nil {
				return removed, edited, err
			}
			removed++
			_ = syscall.Rmdir(filepath.Dir(path)) // It fails, as it should, unless the folder is empty.
		}
	}
	return removed, edited, os.Remove(filepath.Join(dir, derivedName))
}
