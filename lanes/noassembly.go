//go:build purego

package lanes

const hasAssembly = false
