package kernels

import "math"

// NoteUndefined counts the log densities that are NaN, and keeps the first such x in
// first. It makes them -Inf, as it does those of points that are NaN themselves.
func NoteUndefined(logDensity, count *Lane, first, x []Lane) {
	need(first, len(x))
	asked := x[0] <= math.Inf(1)
	undefined := asked && !(*logDensity <= math.Inf(1))
	if some(undefined) {
		for i := range x {
			first[i] = pick(undefined && *count == 0, x[i], first[i])
		}
		*count += indicator(undefined)
	}
	*logDensity = pick(asked && !undefined, *logDensity, math.Inf(-1))
}
