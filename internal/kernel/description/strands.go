package description

import "math"

// StrandWords fills n rows of dst from each of several streams in turn.
//
//lanes:private
func StrandWords(dst, states []Lane, n int) {
	strands := len(states) / StateRows
	need(states, strands*StateRows)
	need(dst, strands*n)
	for i := range strands {
		nextWords(dst[i*n:][:n], states[i*StateRows:])
	}
}

// Surprisals is the first half of Box and Muller's transform of a random word.
// Apart, the halves have shorter chains of results that wait for one another.
//
//lanes:private
func Surprisals(dst *Lane, word Lane) { *dst = surprisal(math.Float64bits(word)) }

// ToNormalsAround turns the words in x and their surprisals in y into normals.
//
//lanes:private
func ToNormalsAround(x, y []Lane, mean Lane, sd float64) {
	need(y, len(x))
	for i, word := range x {
		radius, cos, sin := boxMuller(math.Float64bits(word), y[i], sd)
		x[i], y[i] = math.FMA(cos, radius, mean), math.FMA(sin, radius, mean)
	}
}
