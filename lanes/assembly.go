//go:build amd64 && !purego

package lanes

const hasAssembly = true
