package pipeline

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

// A layout says where in its entry an output lies.
type layout struct {
	Name   string   `json:"name"`
	Digest string   `json:"digest"`
	Chunks []extent `json:"chunks"`
}

type extent struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}

// Stored locates an output in the cache. It is zero for one that was never written.
type Stored struct {
	Key string `json:"key"`
	layout
}

func (o Output) stored() Stored {
	i := slices.IndexFunc(o.task.outputs, func(l layout) bool { return l.Name == o.name })
	if i < 0 {
		return Stored{}
	}
	return Stored{o.task.key, o.task.outputs[i]}
}

// Written reports whether the task, which has finished, wrote the output.
func (o Output) Written() bool { return o.stored().Key != "" }

// Open returns a reader of the output, once its task has finished.
func (o Output) Open() (io.ReadCloser, error) {
	if !o.task.finished {
		return nil, fmt.Errorf("%s has not finished", o.task.Label)
	}
	return o.task.cache.open(o.stored())
}

func (c *Cache) open(s Stored) (io.ReadCloser, error) {
	if len(s.Chunks) == 0 {
		return io.NopCloser(strings.NewReader("")), nil
	}
	file, err := os.Open(c.path(s.Key))
	if err != nil {
		return nil, err
	}
	return &outputReader{s.read(file), file}, nil
}

type outputReader struct {
	*chunkReader
	file *os.File
}

func (r *outputReader) Read(p []byte) (int, error) {
	if r.chunkReader == nil {
		return 0, os.ErrClosed
	}
	return r.buffer.Read(p)
}

func (r *outputReader) Close() error {
	if r.chunkReader != nil {
		readers.Put(r.chunkReader)
		r.chunkReader = nil
	}
	return r.file.Close()
}

// A chunkReader reads an output from its entry. It holds back the last bytes
// unless the hash of all is right, so no task can finish on a damaged input.
type chunkReader struct {
	file   *os.File
	layout layout
	done   int64 // bytes read of the first chunk that is left
	hash   *xxh3.Hasher
	buffer *bufio.Reader
}

// Buffers are pooled, since tasks can be tiny and very many.
const bufferSize = 64 << 10

var readers = sync.Pool{New: func() any {
	return &chunkReader{hash: xxh3.New(), buffer: bufio.NewReaderSize(nil, bufferSize)}
}}

func (l layout) read(file *os.File) *chunkReader {
	r, _ := readers.Get().(*chunkReader)
	r.file, r.layout, r.done = file, l, 0
	r.hash.Reset()
	r.buffer.Reset(r)
	return r
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.layout.Chunks) == 0 {
		return 0, io.EOF
	}
	chunk := r.layout.Chunks[0]
	p = p[:min(int64(len(p)), chunk.Length-r.done)]
	if _, err := r.file.ReadAt(p, chunk.Offset+r.done); errors.Is(err, io.EOF) {
		return 0, r.damaged()
	} else if err != nil {
		return 0, err
	}
	_, _ = r.hash.Write(p) // A hash never fails.
	if r.done += int64(len(p)); r.done < chunk.Length {
		return len(p), nil
	}
	if len(r.layout.Chunks) == 1 && sum(r.hash) != r.layout.Digest {
		return 0, r.damaged()
	}
	r.layout.Chunks, r.done = r.layout.Chunks[1:], 0
	return len(p), nil
}

func (r *chunkReader) damaged() error {
	return fmt.Errorf("%s: %w; run again to compute it anew", r.file.Name(), errDamaged)
}

func (l layout) verify(file *os.File) error {
	r := l.read(file)
	defer readers.Put(r)
	if _, err := r.buffer.Discard(math.MaxInt); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func sum(hash *xxh3.Hasher) string {
	bytes := hash.Sum128().Bytes()
	return hex.EncodeToString(bytes[:])
}
