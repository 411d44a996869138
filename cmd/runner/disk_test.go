//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// growDisk runs a command on a private disk that starts tiny and grows after
// each failure, and copies the tables that are visible after each try.
const growDisk = `
mount -t tmpfs -o size=4k none "$DISK" || exit
for ((try = 0; try < 100; try++)); do
  "$@" --out "$DISK" >/dev/null 2>"$COPIES/$try.log"
  status=$?
  mkdir "$COPIES/$try" && cp -r "$DISK"/[a-z]* "$COPIES/$try" 2>/dev/null
  [ $status = 1 ] || exit $status
  mount -o remount,size=$((4 + 100 * try * try))k "$DISK" || exit
done
exit 1`

func TestFullDisk(t *testing.T) {
	unshare, copies := testenv.Program(t, "unshare"), t.TempDir()
	want, _ := sharded.unbroken(t)
	command := exec.Command(unshare, append([]string{"--mount", "--map-root-user", "bash", "-c", growDisk, "-", "runner", "run"}, sharded...)...)
	command.Env = append(command.Environ(), "DISK="+t.TempDir(), "COPIES="+copies)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	logs, err := filepath.Glob(filepath.Join(copies, "*.log"))
	must(t, err)
	last, all := len(logs)-1, ""
	for try := range last {
		log, err := os.ReadFile(fmt.Sprintf("%s/%d.log", copies, try))
		must(t, err)
		wantText(t, string(log), "no space left on device\nfree some space")
		all += string(log)
		if !tablesIn(t, fmt.Sprintf("%s/%d", copies, try)).within(want) {
			t.Errorf("try %d shows a partial table", try)
		}
	}
	// The disk has filled up in each phase.
	wantText(t, all, "runner: sample")
	wantText(t, all, "runner: writing the table")
	wantText(t, all, "runner: publishing the tables")
	wantTables(t, fmt.Sprintf("%s/%d", copies, last), want)
}
