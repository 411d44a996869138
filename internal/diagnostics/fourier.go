package diagnostics

import (
	"math"
	"math/bits"
)

// A fourier computes discrete Fourier transforms whose length is a power of two.
// gonum's would do, but its sines and fused products differ between processors.
type fourier struct {
	// twiddles[k][j] holds w, w² and w³ for w = exp(-2πi j / 2^k) and j < 2^k / 4.
	twiddles [bits.UintSize][][3]complex128
}

// transform works in place and leaves the result in bit-reversed order. Each
// level splits the frequencies into four classes (decimation in frequency).
func (f *fourier) transform(x []complex128) {
	// Blocks up to this length stay in the first cache through all their levels.
	const cached = 1024
	size := len(x)
	if size > cached {
		f.split(x, size)
		for start := 0; start < size; start += size / 4 {
			f.transform(x[start:][:size/4])
		}
		return
	}
	for ; size >= 4; size /= 4 {
		f.split(x, size)
	}
	for ; size == 2 && len(x) >= 2; x = x[2:] {
		x[0], x[1] = x[0]+x[1], x[0]-x[1]
	}
}

// split turns each block of the given size into four whose transforms make up its own.
func (f *fourier) split(x []complex128, size int) {
	twiddles := f.table(size)
	n := len(twiddles)
	for ; len(x) > 0; x = x[size:] {
		x0, x1, x2, x3 := x[:n], x[n:][:n], x[2*n:][:n], x[3*n:][:n]
		for j := range twiddles {
			w := &twiddles[j]
			a, b, c, d := x0[j]+x2[j], x0[j]-x2[j], x1[j]+x3[j], x1[j]-x3[j]
			d = complex(imag(d), -real(d))
			x0[j], x1[j], x2[j], x3[j] = a+c, times(a-c, w[1]), times(b+d, w[0]), times(b-d, w[2])
		}
	}
}

// table builds the twiddles from square roots and products, which round alike everywhere.
func (f *fourier) table(size int) [][3]complex128 {
	table := &f.twiddles[bits.TrailingZeros(uint(size))]
	if *table != nil {
		return *table
	}
	t := make([][3]complex128, size/4)
	t[0] = [3]complex128{1, 1, 1}
	root := -1i
	for step := size / 8; step >= 1; step /= 2 {
		cos := math.Sqrt((1 + real(root)) / 2)
		root = complex(cos, imag(root)/(2*cos))
		for j := step; j < len(t); j += 2 * step {
			w := times(t[j-step][0], root)
			t[j] = [3]complex128{w, times(w, w), times(w, times(w, w))}
		}
	}
	*table = t
	return t
}

// times is a * b with every product rounded.
func times(a, b complex128) complex128 {
	return complex(
		float64(real(a)*real(b))-float64(imag(a)*imag(b)),
		float64(real(a)*imag(b))+float64(imag(a)*real(b)),
	)
}
