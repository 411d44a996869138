package kernels

import "math"

// NoteUndefined counts the log densities that are NaN, and keeps the first
// such x in first. It makes them -Inf, so that what follows need not mind them.
func NoteUndefined(logDensity, count *Lane, first, x []Lane) {
	need(first, len(x))
	undefined := !(*logDensity <= math.Inf(1))
	if some(undefined) {
		for i := range x {
			first[i] = pick(undefined && *count == 0, x[i], first[i])
		}
		*count += indicator(undefined)
		*logDensity = pick(undefined, math.Inf(-1), *logDensity)
	}
}
