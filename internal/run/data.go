package run

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// An inventory holds the checksums of the files that tasks read.
type inventory []results.DataFile

// noting passes the steps on, and takes each file's checksum before its first task.
func (files *inventory) noting(steps iter.Seq[Step]) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		seen := map[setting.File]bool{}
		for step := range steps {
			for _, path := range slices.Concat(step.Task.Files, step.Task.CommandFiles) {
				if !seen[path] {
					seen[path] = true
					// A file that cannot be read stops its task, which says why.
					if file, err := checksum(path); err == nil {
						*files = append(*files, file)
					}
				}
			}
			if !yield(step) {
				return
			}
		}
	}
}

func checksum(path setting.File) (results.DataFile, error) {
	file, err := path.Open()
	if err != nil {
		return results.DataFile{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return results.DataFile{Path: string(path), Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}
