// Package convergence says when chains have converged, for those who run them and those who read their tables.
package convergence

// A Result holds the diagnostics of one variable. They are NaN if a chain is
// constant, has fewer than four draws, or holds a value that is not finite.
type Result struct{ Rhat, BulkESS, TailESS float64 }

// Chains have converged if every parameter keeps to these limits (Vehtari and others 2021).
const (
	RhatLimit = 1.01
	LeastESS  = 400
)

// ClassicRhatLimit is Gelman and Rubin's limit for the R-hat of means and variances.
const ClassicRhatLimit = 1.1

// Converged reports whether a variable keeps to the limits. One that never moved does not.
func (r Result) Converged() bool {
	return r.Rhat < RhatLimit && min(r.BulkESS, r.TailESS) > LeastESS
}
