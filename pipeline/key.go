package pipeline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// A DataFile is a file that a task reads, as it was when it was hashed.
type DataFile struct {
	Path     setting.File `json:"path"`
	Size     int64        `json:"size"`
	Modified int64        `json:"modified"`
	// InCommand marks one of a task's CommandFiles.
	InCommand bool `json:"in_command,omitempty"`
	digest    string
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
	return DataFile{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano(), digest: sum(hash)}, err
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
		err = fmt.Errorf("%s changed during the run; run again to use its new contents", f.Path)
		if f.InCommand {
			err = fmt.Errorf("%w\na file that `command` names is part of the model, so name one that the program writes in `env`", err)
		}
	}
	return err
}

// A keyer turns tasks into orders. It hashes each data file once.
type keyer struct {
	attempt, round string
	force          bool
	files          map[setting.File]DataFile
}

func newKeyer(options Options) keyer {
	return keyer{options.Attempt, options.Round, options.Force, map[setting.File]DataFile{}}
}

// portable returns a spec without the paths of the task's files, so that moving
// or renaming them changes no key.
func (t *Task) portable(spec []byte) []byte {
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
	order := Order{Kind: t.kind, Spec: t.spec, Label: t.Label, Cost: t.Cost, Round: k.round, Force: k.force, Extendable: t.common != nil}
	for _, input := range t.inputs {
		order.Inputs = append(order.Inputs, input.stored())
	}
	for i, path := range slices.Concat(t.Files, t.CommandFiles) {
		file, known := k.files[path]
		if !known {
			var err error
			if file, err = hashFile(path); err != nil {
				return Order{}, err
			}
			k.files[path] = file
		}
		file.InCommand = i >= len(t.Files)
		order.Files = append(order.Files, file)
	}
	order.Key = k.key(t, order, t.spec)
	if order.Family = order.Key; order.Extendable {
		order.Family = k.key(t, order, t.common)
	}
	return order, nil
}

// key hashes a spec of the task with the contents of the order's inputs and files.
func (k keyer) key(t *Task, order Order, spec []byte) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "kind %q\nspec %s\n", t.kind, setting.WithoutTimeouts(t.portable(spec)))
	if t.Volatile {
		fmt.Fprintf(hash, "attempt %q\n", k.attempt)
	}
	for _, input := range order.Inputs {
		fmt.Fprintf(hash, "input %s\n", input.Digest)
	}
	for _, file := range order.Files {
		fmt.Fprintf(hash, "file %s\n", file.digest)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
