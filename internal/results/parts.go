package results

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// List returns the names in a table's folder: the runner's parts, and all others.
func List(folder string) (parts, others []string, err error) {
	files, err := os.ReadDir(folder)
	for _, f := range files {
		if partName.MatchString(f.Name()) && !f.IsDir() {
			parts = append(parts, f.Name())
		} else {
			others = append(others, f.Name())
		}
	}
	return parts, others, err
}

// InPlace reports whether the table's folder holds just its parts, undamaged.
func (t Table) InPlace(dir string) bool {
	parts, _, err := List(filepath.Join(dir, t.Name))
	return err == nil && len(parts) == len(t.Parts) && !slices.ContainsFunc(t.Parts, func(p Part) bool {
		file, err := os.Open(filepath.Join(dir, t.Name, p.File))
		return err != nil || errors.Join(p.verify(file), file.Close()) != nil
	})
}

// verify holds the part's file against its hash.
func (p Part) verify(file *os.File) error {
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != p.SHA256 {
		return fmt.Errorf("%s is damaged", file.Name())
	}
	return nil
}
