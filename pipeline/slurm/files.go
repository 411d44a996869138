package slurm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/roadrunner/roadrunner/pipeline"
)

const (
	folderName   = "slurm"
	scriptName   = "job.sh"
	ordersSuffix = ".orders"
	reportSuffix = ".report"
	logSuffix    = ".log"
)

// files is the path of a job's files without their suffix: its array's folder, and its index.
type files string

func (f files) id() jobID {
	return jobID{filepath.Base(filepath.Dir(string(f))), filepath.Base(string(f))}
}

// An assignment is what one job is to do.
type assignment struct {
	Build    string           `json:"build"`
	Cache    string           `json:"cache"`
	Clusters clusters         `json:"clusters,omitempty"`
	Orders   []pipeline.Order `json:"orders"`
}

// A reportLine says that the job's next order has been run.
type reportLine struct {
	Error string `json:"error,omitempty"`
}

// writeOrders also starts the report. An NFS client remembers that a file was absent
// (nfs(5), lookupcache), so a report that a node created could stay unseen after its job ends.
func (f files) writeOrders(a assignment) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(string(f)+reportSuffix, nil, 0o666), os.WriteFile(string(f)+ordersSuffix, data, 0o666))
}

func (f files) readOrders() (assignment, error) {
	var a assignment
	data, err := os.ReadFile(string(f) + ordersSuffix)
	if err != nil {
		return a, err
	}
	return a, json.Unmarshal(data, &a)
}

// readReport returns the lines that are whole. Orders without one are run again.
func (f files) readReport() []reportLine {
	data, _ := os.ReadFile(string(f) + reportSuffix)
	decoder := json.NewDecoder(bytes.NewReader(data))
	var lines []reportLine
	for {
		var line reportLine
		if decoder.Decode(&line) != nil {
			return lines
		}
		lines = append(lines, line)
	}
}

// logTail describes the job's log for an error message.
func (f files) logTail() string {
	const shownBytes, shownLines = 4096, 20
	file, err := os.Open(string(f) + logSuffix)
	if err != nil {
		return fmt.Sprintf("the job wrote no log: can the nodes reach %s?", filepath.Dir(string(f)))
	}
	defer file.Close()
	_, _ = file.Seek(-shownBytes, io.SeekEnd) // A shorter log is read from its start.
	tail, _ := io.ReadAll(io.LimitReader(file, shownBytes))
	lines := strings.Split(strings.TrimSpace(string(tail)), "\n")
	lines = lines[max(0, len(lines)-shownLines):]
	return fmt.Sprintf("the end of the job's log, %s:\n  %s", file.Name(), strings.Join(lines, "\n  "))
}

var ownName = regexp.MustCompile(`^runner-[0-9a-f]{16}$`)

// Clean removes the files of all jobs from a cache's folder.
func Clean(cache string) error {
	dir := filepath.Join(cache, folderName)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if ownName.MatchString(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
