package run

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
)

// An inventory holds the checksums of the files that tasks read.
type inventory []results.DataFile

// noting passes the tasks on, and takes each file's checksum before its first task.
func (files *inventory) noting(tasks iter.Seq[*pipeline.Task]) iter.Seq[*pipeline.Task] {
	return func(yield func(*pipeline.Task) bool) {
		seen := map[setting.File]bool{}
		for task := range tasks {
			for _, path := range slices.Concat(task.Files, task.CommandFiles) {
				if !seen[path] {
					seen[path] = true
					// A file that cannot be read stops its task, which says why.
					if file, err := checksum(path); err == nil {
						*files = append(*files, file)
					}
				}
			}
			if !yield(task) {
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
