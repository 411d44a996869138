package pipeline

import (
	"hash/crc32"
	"io"
	"os"
)

// A Log is a file of a savepoint that only grows, for what is too large to be saved again
// and again. The file appears with the first write. Writes are not buffered.
type Log struct {
	logMark
	path string
	file *os.File
}

// A logMark is the length of a log at some time, and the checksum of its bytes until then.
type logMark struct {
	Length   int64  `json:"length"`
	Checksum uint32 `json:"checksum"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (l *Log) open() (err error) {
	if l.file == nil {
		l.file, err = openSaved(l.path, 0)
	}
	return err
}

func (l *Log) close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Write appends to the log.
func (l *Log) Write(p []byte) (int, error) {
	if err := l.open(); err != nil {
		return 0, err
	}
	n, err := l.file.WriteAt(p, l.Length)
	l.logMark = logMark{l.Length + int64(n), crc32.Update(l.Checksum, castagnoli, p[:n])}
	return n, err
}

// ReadAt reads what was written before.
func (l *Log) ReadAt(p []byte, offset int64) (int, error) { return l.file.ReadAt(p, offset) }

// Reader reads all that has been written so far.
func (l *Log) Reader() *io.SectionReader { return io.NewSectionReader(l, 0, l.Length) }

// rewind puts the log's end at the mark, if the file still holds the bytes that it had there.
func (l *Log) rewind(mark logMark) error {
	if l.logMark = mark; mark.Length == 0 {
		return nil
	}
	if err := l.open(); err != nil {
		return err
	}
	hash := crc32.New(castagnoli)
	if n, err := io.Copy(hash, l.Reader()); err != nil || n != mark.Length || hash.Sum32() != mark.Checksum {
		return errDamaged
	}
	return nil
}
