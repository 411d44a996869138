package diagnostics

import (
	"math/bits"
	"slices"
)

// An autocovariance gives the mean autocovariance of an even number of centred chains. Chains that mix need only
// the first few lags, which it sums directly. The others come from the Fourier transform of the power spectrum.
type autocovariance struct {
	chains  centred
	fourier fourier
	power   []float64
	// signal ends up with the sums of lagged products, in bit-reversed order. It is empty until they are needed.
	signal []complex128
}

// directLags take about as long as a transform.
const directLags = 128

// reset starts on new chains.
func (a *autocovariance) reset(chains centred) { a.chains, a.signal = chains, a.signal[:0] }

func (a *autocovariance) at(lag int) float64 {
	n, values := a.chains.n, a.chains.values
	if lag < directLags {
		total := 0.0
		for chain := range slices.Chunk(values, n) {
			total += dot(chain[lag:], chain)
		}
		return total / float64(len(values))
	}
	// Padding with k zeros makes lags up to k exact, so the full padding waits for a need.
	if len(a.signal) == 0 && lag <= n/16 {
		a.compute(n/16 + 1)
	} else if lag > len(a.signal)-n {
		a.compute(n)
	}
	size := len(a.signal)
	return real(a.signal[reversed(lag, size)]) / (float64(size) * float64(len(values)))
}

// compute transforms the chains two at a time: the real part of the
// autocovariance of x + iy is the sum of those of x and y.
func (a *autocovariance) compute(lags int) {
	n := a.chains.n
	size := 1 << bits.Len(uint(n+lags-1))
	a.signal, a.power = resize(a.signal, size), resize(a.power, size)
	clear(a.power)
	for rest := a.chains.values; len(rest) > 0; rest = rest[2*n:] {
		for i, x := range rest[:n] {
			a.signal[i] = complex(x, rest[n+i])
		}
		clear(a.signal[n:])
		a.fourier.transform(a.signal)
		for i, z := range a.signal {
			a.power[i] += float64(real(z)*real(z)) + float64(imag(z)*imag(z))
		}
	}
	// The power is real, so the forward and the inverse transform have the same real part.
	for i := range a.signal {
		a.signal[i] = complex(a.power[reversed(i, size)], 0)
	}
	a.fourier.transform(a.signal)
}

// reversed is i with its bits in reverse order, as an index into size = 2^k items.
func reversed(i, size int) uint {
	return bits.Reverse(uint(i)) >> (bits.LeadingZeros(uint(size)) + 1)
}
