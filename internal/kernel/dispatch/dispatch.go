// Package dispatch holds what the generated wrappers of packages lanes and kernel share.
package dispatch

import (
	"fmt"
	"runtime"
)

// These say which assembly the build has. Go needs NEON of every arm64 processor.
const (
	HasX86  = hasAssembly && runtime.GOARCH == "amd64"
	HasNEON = hasAssembly && runtime.GOARCH == "arm64"
)

// Misshapen is the panic of a kernel whose argument has the wrong length.
// Inlined, it would make up most of every wrapper.
//
//go:noinline
func Misshapen(kernel, argument string, got, want int) string {
	return fmt.Sprintf("lanes: %s needs %s of length %d, not %d", kernel, argument, want, got)
}
