package description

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
	nextWords(dst, state)
}

func nextWords(dst, state []float64) {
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

// ToNormals turns the random word in x, and its surprisal in y, into two independent standard normals.
//
//lanes:private
func ToNormals(x, y *Lane) {
	radius, cos, sin := boxMuller(math.Float64bits(*x), *y, 1)
	*x, *y = radius*cos, radius*sin
}

// surprisal is -log₂ u, for the u in (0, 1) that bits 11 to 62 of a random word
// give. It is too high by at most 9·10⁻⁸, and so never negative.
func surprisal(w uint64) float64 {
	u := math.Float64bits(oneToTwo(w>>11) - (1 - 0x1p-53))
	// With u = 2ᵏm, its bits read as a fixed-point number are k + m - 1, plus an offset.
	const bitsOf4096, offset = (exponentBias + 12) << mantissaBits, 4096 + exponentBias
	rough := (offset + 2.425392988573 + 4.3e-8) - math.Float64frombits(u>>12|bitsOf4096)
	return polynomial(oneToTwo(u&mantissaMask), rough, -7.154803532555, 10.00713392204, -9.285981820594,
		6.013431009382, -2.638772990846, 0.7483571238378, -0.1238456454512, 0.009088903298926)
}

// boxMuller gives two independent normals, radius·cos and radius·sin, from a random
// word and its surprisal. This transform has no branch and no table, so every lane uses
// the same number of words. The top bit is the radius's sign, and bits 1 to 23 are an
// angle in (-π/2, π/2); the radius, which reaches 8.5 sd, depends on those by 2⁻³⁹ in u.
// The polynomials hold the factor √(2 ln 2), and are good to 5·10⁻⁸.
func boxMuller(w uint64, surprisal, sd float64) (radius, cos, sin float64) {
	const signBit, oddMultiples = 1 << 63, (exponentBias+28)<<mantissaBits | 1
	radius = math.Sqrt(surprisal)
	turn := math.Float64frombits(w&(1<<24-1)|oddMultiples) - (1<<28 + 0.5)
	z := turn * turn
	sin = turn * polynomial(z, 3.698942590405, -6.08450987267, 3.002432501342, -0.7041443819414, 0.09091975378819)
	cos = polynomial(z, 1.177409967727, -5.810274570842, 4.77841486323, -1.568169050604, 0.2586732125109)
	return radius * math.Float64frombits(w&signBit|math.Float64bits(sd)), cos, sin
}

// oneToTwo returns the number in [1, 2) with the given mantissa.
func oneToTwo(mantissa uint64) float64 { return math.Float64frombits(mantissa | bitsOfOne) }
