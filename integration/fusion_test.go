//go:build integration

package integration

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// storing lists the packages that compute stored values. The kernels' descriptions run only as generated code.
var storing = []string{
	"./lanes", "./internal/kernel", "./internal/kernel/portable", "./forward/...", "./samplers/...", "./stages/...",
	"./internal/diagnostics", "./internal/expression", "./internal/setting", "./internal/stats",
}

// fused matches a fused multiply-add in the compiler's listing, with its file and line.
var fused = regexp.MustCompile(`\((\S+\.go):(\d+)\)\s+FN?M(?:ADD|SUB)D\s`)

// On arm64 the compiler fuses x*y + z, which rounds once where amd64 rounds
// twice. Comparing tables finds that only where the inputs make it matter.
func TestNothingIsFusedUnasked(t *testing.T) {
	t.Parallel()
	build := exec.Command("go", append([]string{"build", "-gcflags=-S"}, storing...)...)
	build.Dir, build.Env = testenv.Root(), append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	must(t, err)
	var unasked []string
	for _, match := range fused.FindAllStringSubmatch(string(listing), -1) {
		source, err := os.ReadFile(match[1])
		must(t, err)
		number, err := strconv.Atoi(match[2])
		must(t, err)
		if line := strings.Split(string(source), "\n")[number-1]; !strings.Contains(line, "FMA") && strings.HasPrefix(match[1], testenv.Root()) {
			unasked = append(unasked, match[1]+":"+match[2]+": "+strings.TrimSpace(line))
		}
	}
	for _, place := range slices.Compact(slices.Sorted(slices.Values(unasked))) {
		t.Errorf("write math.FMA(x, y, z) or float64(x*y) + z at %s", place)
	}
	if !fused.Match(listing) {
		t.Error("the listing does not even show the fusions that were asked for")
	}
}
