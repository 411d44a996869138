package run

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/results"
)

const (
	lockFile = results.CacheDir + "/runner.lock"
	// holderFile is apart from the lock because on NFS, closing any handle of a file frees its locks.
	holderFile = results.CacheDir + "/runner.holder"
)

// A BusyError says that another process is using a run's folder.
type BusyError struct {
	Dir    string
	Holder string
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("%s is in use by %s\nwait for it to end, or choose another folder with --out", e.Dir, e.Holder)
}

// lock takes the folder for this process. The system frees the lock when its
// holder dies, so there are no stale ones.
func lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, results.CacheDir), 0o777); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := file.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	holderPath := filepath.Join(dir, holderFile)
	if !locked {
		time.Sleep(50 * time.Millisecond)    // A holder that has just started is still writing its name.
		holder, _ := os.ReadFile(holderPath) // The name is a courtesy.
		return nil, &BusyError{dir, cmp.Or(string(holder), "another process")}
	}
	// On a full disk the name cannot be written, and gc must still work.
	host, _ := os.Hostname()
	holder := fmt.Appendf(nil, "process %d on %s, since %s:", os.Getpid(), host, time.Now().Format(time.DateTime))
	for _, argument := range os.Args {
		holder = fmt.Appendf(holder, " %s", redact.Credentials(redact.Env(argument)))
	}
	_ = os.WriteFile(holderPath, holder, 0o666)
	return func() {
		_ = os.Remove(holderPath)
		_ = file.Unlock()
	}, nil
}
