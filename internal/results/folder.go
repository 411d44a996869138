package results

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkFolder returns an error if publishing the tables would need a file to be
// deleted that the runner did not write, or would mix one into a table.
func checkFolder(dir string, tables []Table) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: choose a folder with --out", dir)
	}
	if _, err := previousManifest(dir); err != nil {
		return err
	}
	return checkTables(dir, tables)
}

func checkTables(dir string, tables []Table) error {
	for _, t := range tables {
		if err := CheckName(t.Name); err != nil {
			return err
		}
		if err := checkTableFolder(filepath.Join(dir, t.Name)); err != nil {
			return fmt.Errorf("cannot write the table %s: %w\nmove it away, rename the stage, or choose another folder with --out", t.Name, err)
		}
	}
	return nil
}

func checkTableFolder(folder string) error {
	info, err := os.Lstat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is in the way, and is not a folder", folder)
	}
	_, others, err := list(folder)
	for _, name := range others {
		if strings.HasSuffix(name, ".parquet") && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("the runner did not write %s, and it would be read as a part", filepath.Join(folder, name))
		}
	}
	return err
}

// list returns the names in a table's folder: the runner's parts, and all others.
func list(folder string) (parts, others []string, err error) {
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

// inPlace reports whether the table's folder holds just its parts, undamaged.
func (t Table) inPlace(dir string) bool {
	parts, _, err := list(filepath.Join(dir, t.Name))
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
