// Package lanes steps many replicates at once: one vector lane is one replicate.
//
// A [Vec] holds a number for each lane and a [Mat] holds a column for each lane.
// The kernels, which are arithmetic and common functions, work on all lanes of their
// arguments, at any width. Each is described once, as plain Go for a single lane, in
// internal/kernel/description; the generator in lanes/generator turns that into
// AVX-512, AVX2, NEON and portable Go. Every path gives the same bits, and no
// lane's result depends on another lane.
package lanes

//go:generate go run -C generator .
