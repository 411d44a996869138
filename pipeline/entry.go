package pipeline

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// A cache entry is one file, however many outputs its task has:
//
//	chunks of the outputs, in the order written | the Result as JSON | its length | its hash
//
// It is renamed into place when whole, but never synced: hashes reveal what a
// power cut damaged, and a sync for each of many small tasks would dominate.
const footerSize = 16

var errDamaged = errors.New("the cache entry is damaged")

// A Result describes what a finished task left in the cache.
type Result struct {
	Outputs  []layout `json:"outputs"`
	Seconds  float64  `json:"seconds"`
	Timing   Timing   `json:"timing,omitzero"`
	Messages inbox    `json:"messages,omitzero"`
	// Round is that of the run that computed it.
	Round string `json:"round,omitempty"`
}

// readResult reads the end of an entry.
func readResult(file *os.File) (Result, error) {
	end, err := file.Seek(-footerSize, io.SeekEnd)
	if err != nil {
		return Result{}, errDamaged
	}
	var footer [footerSize]byte
	if _, err := file.ReadAt(footer[:], end); err != nil {
		return Result{}, err
	}
	const longestResult = 1 << 28
	length, hash := binary.LittleEndian.Uint64(footer[:]), binary.LittleEndian.Uint64(footer[8:])
	if length > uint64(min(end, longestResult)) {
		return Result{}, errDamaged
	}
	encoded := make([]byte, length)
	if _, err := file.ReadAt(encoded, end-int64(length)); err != nil {
		return Result{}, err
	}
	var result Result
	if xxh3.Hash(encoded) != hash || json.Unmarshal(encoded, &result) != nil {
		return Result{}, errDamaged
	}
	return result, nil
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, bufferSize) }}

// An entryWriter writes an entry under a temporary name.
type entryWriter struct {
	Result
	file    *os.File
	path    string
	size    int64
	outputs map[string]*outputWriter
}

type outputWriter struct {
	entry  *entryWriter
	buffer *bufio.Writer
	hash   *xxh3.Hasher
	chunks []extent
}

func (c *Cache) create(key string) (*entryWriter, error) {
	path := c.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := createTemporary(path)
	if err != nil {
		return nil, err
	}
	return &entryWriter{file: file, path: path, outputs: map[string]*outputWriter{}}, nil
}

// createTemporary differs from os.CreateTemp in leaving permissions to the umask.
func createTemporary(path string) (*os.File, error) {
	return os.OpenFile(path+"."+rand.Text(), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

func (e *entryWriter) output(name string) io.Writer {
	o := e.outputs[name]
	if o == nil {
		o = &outputWriter{entry: e, hash: xxh3.New()}
		o.buffer, _ = writers.Get().(*bufio.Writer)
		o.buffer.Reset(o)
		e.outputs[name] = o
	}
	return o.buffer
}

func (o *outputWriter) Write(p []byte) (int, error) {
	n, err := o.entry.file.Write(p)
	_, _ = o.hash.Write(p[:n]) // A hash never fails.
	if last := len(o.chunks) - 1; last >= 0 && o.chunks[last].Offset+o.chunks[last].Length == o.entry.size {
		o.chunks[last].Length += int64(n)
	} else {
		o.chunks = append(o.chunks, extent{o.entry.size, int64(n)})
	}
	o.entry.size += int64(n)
	return n, err
}

func (e *entryWriter) commit() (Result, error) {
	for _, name := range slices.Sorted(maps.Keys(e.outputs)) {
		o := e.outputs[name]
		// Flush repeats any earlier error, even one that the task ignored.
		if err := o.buffer.Flush(); err != nil {
			return Result{}, err
		}
		e.Outputs = append(e.Outputs, layout{name, sum(o.hash), o.chunks})
	}
	encoded, err := json.Marshal(e.Result)
	if err != nil {
		return Result{}, err
	}
	end := binary.LittleEndian.AppendUint64(encoded, uint64(len(encoded)))
	end = binary.LittleEndian.AppendUint64(end, xxh3.Hash(encoded))
	if _, err := e.file.Write(end); err != nil {
		return Result{}, err
	}
	if err := e.file.Close(); err != nil {
		return Result{}, err
	}
	if err := os.Rename(e.file.Name(), e.path); err != nil {
		return Result{}, err
	}
	e.file = nil
	return e.Result, nil
}

// discard frees the buffers, and removes an entry that was not committed.
func (e *entryWriter) discard() {
	for _, o := range e.outputs {
		writers.Put(o.buffer)
	}
	if e.file != nil {
		// The task's own error matters more, and Collect removes what is left.
		_ = e.file.Close()
		_ = os.Remove(e.file.Name())
	}
}
