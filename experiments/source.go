package experiments

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// find returns the text of the built-in with this name, or else of the file with this path.
// A built-in's name thus means the same in every folder, and ./NAME is a file that is named like it.
func find(reference string) (source config.Source, builtin bool, err error) {
	if source, found := builtinSource(reference); found {
		return source, true, nil
	}
	info, err := os.Stat(reference)
	switch {
	case err == nil && !info.IsDir():
		source, err = readSource(reference)
		return source, false, err
	case err == nil:
		err = fmt.Errorf("%s is a folder; give an experiment file or a built-in's name", reference)
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("there is no file or built-in experiment %q; %s", reference, suggest(reference))
	}
	return config.Source{}, false, err
}

func readSource(path string) (config.Source, error) {
	folder, err := absoluteFolder(filepath.Dir(path))
	if err != nil {
		return config.Source{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return config.Source{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, config.MaxFileSize+1))
	return config.Source{Name: path, Folder: folder, Text: string(text)}, err
}

// absoluteFolder lets tasks find data files from any working folder.
func absoluteFolder(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	return folder + string(filepath.Separator), err
}

// suggest names the experiment, on disk or built in, that a reference probably meant.
func suggest(reference string) string {
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(reference), "*.y*ml"))
	stems := make([]string, len(files))
	for i, file := range files {
		stems[i] = stem(file)
	}
	if nearest, found := spelling.Nearest(stem(reference), stems); found {
		return fmt.Sprintf("did you mean %q?", files[slices.Index(stems, nearest)])
	}
	return spelling.Hint(stem(reference), builtinNames())
}

// stem is a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
