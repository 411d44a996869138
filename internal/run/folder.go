package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
)

// checkFolder returns an error if publishing the tables would need a file to be
// deleted that the runner did not write, would mix one into a table, or would replace the results of another.
func checkFolder(dir string, plan Plan) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: choose a folder with --out", dir)
	}
	if err := checkOwner(dir, plan); err != nil {
		return err
	}
	return checkTables(dir, plan.Tables)
}

func checkTables(dir string, tables []results.Table) error {
	for _, t := range tables {
		if err := results.CheckName(t.Name); err != nil {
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
	_, others, err := results.List(folder)
	for _, name := range others {
		if strings.HasSuffix(name, ".parquet") && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("the runner did not write %s, and it would be read as a part", filepath.Join(folder, name))
		}
	}
	return err
}
