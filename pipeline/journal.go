package pipeline

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"

	"github.com/zeebo/xxh3"
)

// A journal holds answers that were costly to get, each written as it arrives, so that a task
// which was killed need not ask again. Its file lies among the task's savepoints, and is a list of
//
//	the question's hash | the answer's length | the answer | the hash of all three
type journal struct {
	// earlier holds the answers of the runs before this one. It does not change.
	earlier map[xxh3.Uint128][]byte

	mutex sync.Mutex
	log   Log
}

const (
	recordHeader = 16 + 8
	// mostJournalled is the size beyond which a journal starts afresh once the task has saved its state.
	mostJournalled = 64 << 20
)

// openJournal reads the answers up to the first that a kill or a power cut has damaged.
func openJournal(folder string, order Order) *journal {
	j := &journal{earlier: map[xxh3.Uint128][]byte{}, log: Log{path: filepath.Join(folder, "journal")}}
	// A forced run takes only the answers of its own round.
	if j.log.path += order.Round; order.outdates(order.Round) {
		return j
	}
	data, _ := os.ReadFile(j.log.path) // What cannot be read is asked again.
	for len(data) >= recordHeader+hashSize {
		length := binary.LittleEndian.Uint64(data[16:])
		end := recordHeader + int(min(length, uint64(len(data)-recordHeader-hashSize)))
		if xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
			break
		}
		j.earlier[xxh3.Uint128{Hi: binary.BigEndian.Uint64(data), Lo: binary.BigEndian.Uint64(data[8:])}] = data[recordHeader:end]
		j.log.Length, data = j.log.Length+int64(end+hashSize), data[end+hashSize:]
	}
	return j
}

// Recall returns the answer that the task recorded before it was stopped, or nil.
func (j *Job) Recall(question []byte) []byte {
	if earlier := j.journal().earlier; len(earlier) > 0 {
		return earlier[xxh3.Hash128(question)]
	}
	return nil
}

// Record writes an answer down for [Job.Recall]. Several goroutines may call it at once.
func (j *Job) Record(question, answer []byte) error {
	if err := j.order.checkFiles(); err != nil {
		return err
	}
	hash := xxh3.Hash128(question).Bytes()
	record := append(binary.LittleEndian.AppendUint64(hash[:], uint64(len(answer))), answer...)
	journal := j.journal()
	journal.mutex.Lock()
	defer journal.mutex.Unlock()
	_, err := journal.log.Write(binary.LittleEndian.AppendUint64(record, xxh3.Hash(record)))
	return err
}

// journal opens the journal when it is first needed, since most tasks have none.
func (j *Job) journal() *journal {
	j.opening.Do(func() { j.answers = openJournal(j.cache.savedPath(j.order.Family), j.order) })
	return j.answers
}

// trim bounds the journal. Call it when a saved state has taken in all its answers.
func (j *journal) trim() error {
	if j == nil || j.log.Length <= mostJournalled {
		return nil
	}
	j.log.logMark = logMark{}
	return os.Truncate(j.log.path, 0)
}

// close also removes the journal if the task has ended well.
func (j *journal) close(finished bool) {
	if j == nil {
		return
	}
	// An answer that is lost is asked again, and a file that is left goes with the task's folder.
	if _ = j.log.close(); finished {
		_ = os.Remove(j.log.path)
	}
}
