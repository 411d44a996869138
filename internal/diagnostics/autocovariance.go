package diagnostics

import "math/bits"

// An autocovariance gives the mean autocovariance of an even number of centred
// chains, as the Fourier transform of their power spectrum.
type autocovariance struct {
	chains  centred
	fourier fourier
	power   []float64
	// signal ends up with the sums of lagged products, in bit-reversed order.
	signal []complex128
}

// reset starts on new chains. Padding with k zeros makes lags up to k exact, and
// chains that mix need only the first few, so the full padding waits for a need.
func (a *autocovariance) reset(chains centred) {
	// Chains that disagree this much stay correlated at every lag.
	const unmixed = 1.05
	a.chains = chains
	if chains.total > unmixed*chains.within {
		a.compute(chains.n)
	} else {
		a.compute(chains.n/16 + 1)
	}
}

func (a *autocovariance) at(lag int) float64 {
	if lag > len(a.signal)-a.chains.n {
		a.compute(a.chains.n)
	}
	size := len(a.signal)
	return real(a.signal[reversed(lag, size)]) / (float64(size) * float64(len(a.chains.values)))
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
