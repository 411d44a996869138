// Package x86 holds the generated AVX-512 and AVX2 paths of the kernels. Each
// function works on the lanes from first up to width; AVX-512 takes whole vectors only.
package x86
