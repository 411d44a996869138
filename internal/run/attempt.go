package run

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
)

const (
	// forcedFile is like UnfinishedFile, from the start of a forced run, and names its round.
	forcedFile = results.CacheDir + "/runner.forced"
	// usedFile lists the cache entries behind the published tables.
	usedFile = results.CacheDir + "/runner.used"
)

// readNote returns what one of the runner's small files in the cache holds, or "".
func readNote(dir, file string) string {
	text, _ := os.ReadFile(filepath.Join(dir, file)) // Without it, less is reused.
	return string(text)
}

func writeNote(dir, file, text string) error {
	return os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666)
}

// keepName returns the name in the file, after giving it a new one if it has none or afresh is set.
func keepName(dir, file string, afresh bool) (string, error) {
	if name := readNote(dir, file); name != "" && !afresh {
		return name, nil
	}
	name := rand.Text()
	return name, writeNote(dir, file, name)
}

// beginAttempt names the run, as the unfinished one if it resumes that. A forced run
// is always a new attempt, since an outside program may have changed.
func beginAttempt(dir string, options *pipeline.Options) (err error) {
	if options.Attempt, err = keepName(dir, results.UnfinishedFile, options.Force); err != nil {
		return err
	}
	if options.Round = readNote(dir, forcedFile); options.Force {
		options.Round, err = keepName(dir, forcedFile, false)
	}
	return err
}

func endAttempt(dir, build string, keys []string) error {
	var used strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&used, "%s/%s\n", build, key)
	}
	if err := writeNote(dir, usedFile, used.String()); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, forcedFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(filepath.Join(dir, results.UnfinishedFile))
}
