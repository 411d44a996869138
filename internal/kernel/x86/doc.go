// Package x86 holds the generated AVX-512 and AVX2 paths of the kernels.
package x86
