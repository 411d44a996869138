// Package arm64 holds the generated NEON path of the kernels.
package arm64
