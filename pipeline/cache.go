package pipeline

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A Cache is a folder of finished tasks' outputs. Each build of the program has
// its own subfolder, so none reuses another's work.
type Cache struct {
	dir   string
	build string
}

// OpenCache returns the cache in dir. It writes nothing.
func OpenCache(dir string) (*Cache, error) {
	build, err := Build()
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	return &Cache{dir, build}, err
}

// Dir returns the absolute path of the cache's folder.
func (c *Cache) Dir() string { return c.dir }

func (c *Cache) path(key string) string { return filepath.Join(c.dir, c.build, key[:1], key) }

// Stored names an output in the cache. One that was never written has no digest.
type Stored struct {
	Key    string `json:"key"`
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

func (o Output) stored() Stored { return Stored{o.task.key, o.name, o.task.outputs[o.name].Digest} }

// Open returns a reader of the output, once its task has finished.
func (o Output) Open() (io.ReadCloser, error) {
	if !o.task.finished {
		return nil, fmt.Errorf("%s has not finished", o.task.Label)
	}
	return o.task.cache.open(o.stored())
}

// lookup returns the result that is stored under a key, after checking all its
// outputs against their hashes.
func (c *Cache) lookup(key string) (Result, error) {
	file, err := os.Open(c.path(key))
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	result, err := readResult(file)
	if err != nil {
		return Result{}, err
	}
	for _, output := range result.Outputs {
		if found, err := digest(output.reader(file)); err != nil || found != output.Digest {
			return Result{}, errDamaged
		}
	}
	return result, nil
}

func (c *Cache) open(s Stored) (io.ReadCloser, error) {
	if s.Digest == "" {
		return io.NopCloser(strings.NewReader("")), nil
	}
	file, err := os.Open(c.path(s.Key))
	if err != nil {
		return nil, err
	}
	result, err := readResult(file)
	if output := result.Outputs[s.Name]; err == nil && output.Digest == s.Digest {
		return &outputReader{buffered(output.reader(file)), file}, nil
	}
	_ = file.Close() // It was only read.
	return nil, fmt.Errorf("%s changed during the run; run again to compute it anew", file.Name())
}

type outputReader struct {
	buffer *bufio.Reader
	file   *os.File
}

func (r *outputReader) Read(p []byte) (int, error) {
	if r.buffer == nil {
		return 0, os.ErrClosed
	}
	return r.buffer.Read(p)
}

func (r *outputReader) Close() error {
	if r.buffer != nil {
		readers.Put(r.buffer)
		r.buffer = nil
	}
	return r.file.Close()
}
