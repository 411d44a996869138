package kernels

import (
	"math"
	"math/bits"
)

// StateRows is the size of a random stream's state, whose words are stored as floats' bits.
const StateRows = 4

// RandomWords fills dst with the next words of each lane's stream. The generator
// is Doty-Humphrey's SFC64: it needs no multiplication, and its counter gives
// every seed a period of at least 2⁶⁴.
//
//lanes:private
func RandomWords(dst, state []Lane) {
	need(state, StateRows)
	a, b, c, counter := math.Float64bits(state[0]), math.Float64bits(state[1]), math.Float64bits(state[2]), math.Float64bits(state[3])
	for i := range dst {
		w := a + b + counter
		dst[i] = math.Float64frombits(w)
		counter++
		a = b ^ b>>11
		b = c + c<<3
		c = bits.RotateLeft64(c, 24) + w
	}
	state[0], state[1], state[2], state[3] = math.Float64frombits(a), math.Float64frombits(b), math.Float64frombits(c), math.Float64frombits(counter)
}

// ToUniform turns a random word into the middle of one of 2⁵² equal parts of (0, 1).
//
//lanes:private
func ToUniform(x *Lane) { *x = oneToTwo(math.Float64bits(*x)>>12) - (1 - 0x1p-53) }

// ToNormals turns the random word in x into two independent standard normals, by
// Box and Muller's transform: it has no branch and no table, and every lane uses
// the same number of words. The top 40 bits give the radius, which reaches 7.5;
// the next gives its sign, and the last 23 an angle in (-π/2, π/2). The
// polynomials are good to 2·10⁻⁸, well within the spacing of the angles.
//
//lanes:private
func ToNormals(x, y *Lane) {
	w := math.Float64bits(*x)
	k, f := split(oneToTwo(w>>24<<12) - (1 - 0x1p-41))
	f2 := f * f
	even := polynomial(f2, -1.9999999988, -0.666666907, -0.40001878881, -0.28399300196, -0.2561322087)
	odd := polynomial(f2, 0.99999976992, 0.50003158198, 0.33216738828, 0.26532062722, 0.14902372454)
	radius := math.Sqrt(math.FMA(math.FMA(odd, f, even), f, k*(-2*math.Ln2)))
	radius = math.Float64frombits(math.Float64bits(radius) | w>>23<<63)

	turn := oneToTwo(w<<41>>12) - (1.5 - 0x1p-24)
	z := turn * turn
	*x = radius * polynomial(z, 0.99999999978, -4.9348021369, 4.0587091548, -1.3352119494, 0.2349370686, -0.024395932098)
	*y = radius * turn * polynomial(z, 3.1415926401, -5.1677100767, 2.5500773865, -0.59829041128, 0.077655912276)
}

// oneToTwo returns the number in [1, 2) with the given mantissa.
func oneToTwo(mantissa uint64) float64 { return math.Float64frombits(mantissa | bitsOfOne) }
