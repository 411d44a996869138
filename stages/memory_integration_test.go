//go:build integration

package stages

import (
	"fmt"
	"strings"
	"testing"
)

// A formula shows its size only once it is built, so this takes a gigabyte.
func TestBuiltCasesAreRefusedOnceTheyFillTheMemory(t *testing.T) {
	var cases strings.Builder
	for i := range 1800 {
		fmt.Fprintf(&cases, "{a: %d}, ", i)
	}
	refused(t, "targets: {cases: ["+cases.String()+"], model: ^{kind: formula, parameters: {m: {}}, density: ['-abs((1..100000) - m)']}}", "cases would together take")
}
