package pipeline

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"
)

// savedFolder holds a folder of savepoints for each task that is unfinished or extendable.
const savedFolder = "saved"

func (c *Cache) savedName(family string) string { return c.build + "-" + family }

func (c *Cache) savedPath(family string) string {
	return filepath.Join(c.dir, savedFolder, c.savedName(family))
}

// ForgetSaved removes the saved states of all families of tasks but the given ones.
func (c *Cache) ForgetSaved(families ...string) error {
	kept := map[string]bool{}
	for _, family := range families {
		kept[c.savedName(family)] = true
	}
	folders, err := os.ReadDir(filepath.Join(c.dir, savedFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, f := range folders {
		if !kept[f.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, savedFolder, f.Name())))
		}
	}
	_ = os.Remove(filepath.Join(c.dir, savedFolder)) // That fails, as it should, unless it is empty.
	return err
}

// A save falls due saveInterval after the last, or later if saving would otherwise
// take more than one part in saveShare of the time.
const (
	saveInterval = 2 * time.Second
	saveShare    = 50
)

// SaveDue reports whether it is time for the task to save its state, which it also is once the
// task has been told to stop. It costs next to nothing, so a task may ask at every step.
func (j *Job) SaveDue() bool { return j.saveDue.Load() || j.ctx.Err() != nil }

// Extendable reports whether the task's savepoints outlive it, for a longer task of its family.
func (j *Job) Extendable() bool { return j.order.Extendable }

// Scratch makes an empty folder among the task's saved states, and returns its absolute path. The caller removes it.
func (j *Job) Scratch() (string, error) {
	folder, err := filepath.Abs(filepath.Join(j.cache.savedPath(j.order.Family), "scratch"))
	if err != nil {
		return "", err
	}
	return folder, errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o777))
}

// A Savepoint is where a task keeps the state of one part of its work, so that it can go on
// from there after it was stopped. It holds the last state that was saved, and logs.
//
// Like an entry, its files are never synced, and hashes reveal what a power cut damaged.
type Savepoint struct {
	job  *Job
	path string
	logs map[string]*Log
}

// A saved state is a file:
//
//	a savedHeader as a line of JSON | the task's own bytes | the hash of both
type savedHeader struct {
	Round string             `json:"round"`
	Logs  map[string]logMark `json:"logs"`
}

const hashSize = 8

// Savepoint returns the task's savepoint of this name, which must suit a file. The caller closes it.
func (j *Job) Savepoint(name string) *Savepoint {
	return &Savepoint{j, filepath.Join(j.cache.savedPath(j.order.Family), name), map[string]*Log{}}
}

// Log returns the savepoint's log of this name.
func (s *Savepoint) Log(name string) *Log {
	if s.logs[name] == nil {
		s.logs[name] = &Log{path: s.path + "." + name}
	}
	return s.logs[name]
}

// Load returns the last state that was saved, and puts the logs back to where they were then.
// It returns nil if there is none, if it is damaged, or if it is older than a forced run.
func (s *Savepoint) Load() []byte {
	data, err := os.ReadFile(s.path)
	end := len(data) - hashSize
	if err != nil || end < 0 || xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil
	}
	line, state, _ := bytes.Cut(data[:end], []byte("\n"))
	var header savedHeader
	if json.Unmarshal(line, &header) != nil || s.job.order.outdates(header.Round) {
		return nil
	}
	for name, mark := range header.Logs {
		if s.Log(name).rewind(mark) != nil {
			s.Reset()
			return nil
		}
	}
	return state
}

// Reset empties the logs, for a task that starts afresh after all.
func (s *Savepoint) Reset() {
	for _, log := range s.logs {
		log.logMark = logMark{}
	}
}

// Save replaces the saved state by the one that encode returns.
func (s *Savepoint) Save(encode func() []byte) error {
	start := time.Now()
	if err := s.job.order.checkFiles(); err != nil {
		return err
	}
	header := savedHeader{s.job.order.Round, map[string]logMark{}}
	state := encode()
	for name, log := range s.logs {
		header.Logs[name] = log.logMark
	}
	line, err := json.Marshal(header)
	if err != nil {
		return err
	}
	line = append(line, '\n')
	hash := xxh3.New()
	_, _ = hash.Write(line) // A hash never fails.
	_, _ = hash.Write(state)
	if err := s.replace(line, state, binary.LittleEndian.AppendUint64(nil, hash.Sum64())); err != nil {
		return err
	}
	s.job.saveDue.Store(false)
	s.job.saveTimer.Reset(max(saveInterval, saveShare*time.Since(start)))
	return s.job.answers.trim()
}

// replace reuses one temporary name, so that kills leave no pile of half-written files.
func (s *Savepoint) replace(parts ...[]byte) error {
	file, err := openSaved(s.path+".new", os.O_TRUNC)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if _, err := file.Write(part); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path)
}

func openSaved(path string, flags int) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|flags, 0o666)
}

// Remove deletes the state and the logs, once they are of no more use.
func (s *Savepoint) Remove() {
	// What is left goes with the task's folder.
	_ = os.Remove(s.path)
	for _, log := range s.logs {
		_ = os.Remove(log.path)
	}
}

// Close closes the logs' files.
func (s *Savepoint) Close() (err error) {
	for _, log := range s.logs {
		err = errors.Join(err, log.close())
	}
	return err
}
