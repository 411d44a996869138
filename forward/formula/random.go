package formula

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// random draws from one replicate's stream. Its methods are exact, and use
// only arithmetic that gives the same bits on every processor.
type random struct {
	stream *lanes.Streams
	one    *lanes.Mat
	// pass gives the arguments that depend on parameters. It is nil if all are constant.
	pass *pass
	// arguments is room for those of one draw.
	arguments []float64
}

func newRandom(stream *lanes.Streams) *random {
	return &random{stream: stream, one: lanes.NewMat(1, 1)}
}

func (r *random) uniform() float64 {
	r.stream.Uniforms(r.one)
	return r.one.Flat()[0]
}

func (r *random) normal() float64 {
	r.stream.Normals(r.one)
	return r.one.Flat()[0]
}

func (r *random) exponential() float64 { return -lanes.LogOf(r.uniform()) }

// logGamma is the log of a gamma draw, by Marsaglia and Tsang's method. With a
// tiny shape the draw itself may be too small for a double.
func (r *random) logGamma(shape float64) float64 {
	if shape < 1 {
		return r.logGamma(shape+1) - r.exponential()/shape
	}
	d := shape - 1.0/3
	for {
		z := r.normal()
		root := 1 + z/math.Sqrt(9*d)
		if root <= 0 {
			continue
		}
		logV := float64(3 * lanes.LogOf(root))
		if bound := math.FMA(d, math.FMA(-root, root*root, 1)+logV, z*z/2); !(-r.exponential() >= bound) {
			return lanes.LogOf(d) + logV
		}
	}
}

func (r *random) gamma(shape float64) float64 { return lanes.ExpOf(r.logGamma(shape)) }

func (r *random) beta(a, b float64) float64 { return inverseLogit(r.logGamma(a) - r.logGamma(b)) }

func (r *random) student(nu float64) float64 { return r.normal() / math.Sqrt(2*r.gamma(nu/2)/nu) }

// fewTrials is the size below which counting beats splitting.
const fewTrials = 16

// binomial counts the n uniforms below p. Their median is a beta draw, and only the half that holds p matters.
func (r *random) binomial(n, p float64) (count float64) {
	for n > fewTrials {
		rank := math.Ceil(n / 2)
		if median := r.beta(rank, n+1-rank); median <= p {
			count, n, p = count+rank, n-rank, (p-median)/(1-median)
		} else {
			n, p = rank-1, p/median
		}
	}
	for range int(n) {
		if r.uniform() < p {
			count++
		}
	}
	return count
}

// poisson counts the arrivals before a time. It skips ahead by the gamma draw that many arrivals take.
func (r *random) poisson(time float64) (count float64) {
	if !(time <= 1<<53) {
		return math.NaN()
	}
	for time > fewTrials {
		arrivals := math.Floor(time * 7 / 8)
		took := r.gamma(arrivals)
		if took >= time {
			return count + r.binomial(arrivals-1, time/took)
		}
		count, time = count+arrivals, time-took
	}
	for time -= r.exponential(); time > 0; time -= r.exponential() {
		count++
	}
	return count
}
