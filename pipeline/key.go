package pipeline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// A DataFile is a file that a task reads, as it was when it was hashed.
type DataFile struct {
	Path     setting.File `json:"path"`
	Size     int64        `json:"size"`
	Modified int64        `json:"modified"`
	digest   string
}

func hashFile(path setting.File) (DataFile, error) {
	file, err := path.Open()
	if err != nil {
		return DataFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return DataFile{}, err
	}
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return DataFile{path, info.Size(), info.ModTime().UnixNano(), sum(hash)}, err
}

// checkUnchanged keeps results of new data from being stored under the old data's key.
func (f DataFile) checkUnchanged() error {
	file, err := f.Path.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && (info.Size() != f.Size || info.ModTime().UnixNano() != f.Modified) {
		return fmt.Errorf("%s changed during the run; run again to use its new contents", f.Path)
	}
	return err
}

// A keyer turns tasks into orders. It hashes each data file once.
type keyer struct {
	attempt, round string
	files          map[setting.File]DataFile
}

func newKeyer(options Options) keyer {
	return keyer{options.Attempt, options.Round, map[setting.File]DataFile{}}
}

// portableSpec is the spec without the paths of the task's files, so that moving
// or renaming them changes no key.
func (t *Task) portableSpec() []byte {
	spec := []byte(t.spec)
	for i, path := range t.Files {
		old, _ := json.Marshal(path) // A string always has a JSON form.
		if t.FilesByName {
			folder, _ := filepath.Split(string(path))
			if old, _ = json.Marshal(folder); folder == "" {
				continue
			}
			old = old[:len(old)-1]
		}
		spec = bytes.ReplaceAll(spec, old, fmt.Appendf(nil, "<file %d>", i))
	}
	return spec
}

// order returns the order of a task whose inputs have finished.
func (k keyer) order(t *Task) (Order, error) {
	if t.err != nil {
		return Order{}, t.err
	}
	order := Order{Kind: t.kind, Spec: t.spec, Label: t.Label, Cost: t.Cost, Round: k.round}
	hash := sha256.New()
	fmt.Fprintf(hash, "kind %q\nspec %s\n", t.kind, t.portableSpec())
	if t.Volatile {
		fmt.Fprintf(hash, "attempt %q\n", k.attempt)
	}
	for _, input := range t.inputs {
		stored := input.stored()
		order.Inputs = append(order.Inputs, stored)
		fmt.Fprintf(hash, "input %s\n", stored.Digest)
	}
	for _, path := range t.Files {
		file, known := k.files[path]
		if !known {
			var err error
			if file, err = hashFile(path); err != nil {
				return Order{}, err
			}
			k.files[path] = file
		}
		order.Files = append(order.Files, file)
		fmt.Fprintf(hash, "file %s\n", file.digest)
	}
	order.Key = hex.EncodeToString(hash.Sum(nil)[:16])
	return order, nil
}
