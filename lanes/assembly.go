//go:build !purego

package lanes

const hasAssembly = true
