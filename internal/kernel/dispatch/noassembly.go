//go:build purego

package dispatch

const hasAssembly = false
