package pipeline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"
)

// Build returns a hash that identifies the running executable.
func Build() (string, error) { return build() }

var build = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "linux" {
		// The path may lead to a newer build by now.
		path = "/proc/self/exe"
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return identify(file)
})

const headSize = 32 << 10

// identify hashes the head of an executable, where the linker puts a build ID
// that is a hash of all the rest. One that was linked without is hashed whole.
func identify(file *os.File) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %s", info.Size(), head)
	if !regexp.MustCompile(`(Go\x00\x00|Go build ID: ")[\w-]{20}(/[\w-]{20}){3}`).Match(head) {
		if _, err := io.Copy(hash, file); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
}
