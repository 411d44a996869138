package lanes

// ExpOf returns eˣ with the bits that [Exp] gives. Those of math.Exp differ between processors.
func ExpOf(x float64) float64 {
	v := [1]float64{x}
	Exp(v[:], v[:])
	return v[0]
}

// LogOf returns ln x with the bits that [Log] gives.
func LogOf(x float64) float64 {
	v := [1]float64{x}
	Log(v[:], v[:])
	return v[0]
}

// Count returns how many lanes of v hold value.
func Count(v Vec, value float64) int {
	var partial [4 * cacheLine]float64
	folded := Mat{v, len(v) / len(partial), len(partial)}
	tally(partial[:], &folded, value)
	var rest [1]float64
	tally(rest[:], &Mat{v[folded.rows*folded.width:], len(v) % len(partial), 1}, value)
	for _, n := range partial {
		rest[0] += n
	}
	return int(rest[0])
}
