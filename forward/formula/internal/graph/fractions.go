package graph

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// These are the continued fractions F of the incomplete gamma and beta functions (DLMF 8.9 and 8.17.22).
var (
	// GammaFraction(a, x) gives the tail xᵃe⁻ˣ/(Γ(a)·F): the lower one if x < a + 1, and else the upper.
	GammaFraction = fractionOp(2, gammaTerms)
	// BetaFraction(a, b, x) gives the lower tail xᵃ(1-x)ᵇ/(a·B(a, b)·F), for x up to (a + 1)/(a + b + 2).
	BetaFraction = fractionOp(3, betaTerms)
)

// A fraction gives the terms of q₀ + p₁/(q₁ + p₂/(q₂ + ...)).
type fraction func(args *[3]dual, n int) (p, q dual)

func gammaTerms(args *[3]dual, n int) (p, q dual) {
	a, x, m := args[0], args[1], float64(n/2)
	switch k := float64(n); {
	case x.value >= a.value+1:
		return a.shift(-k).scale(k), x.plus(a.scale(-1)).shift(k + k + 1)
	case n%2 == 0:
		return x.scale(m), a.shift(k)
	default:
		return a.shift(m).times(x).scale(-1), a.shift(k)
	}
}

func betaTerms(args *[3]dual, n int) (p, q dual) {
	a, b, x, m := args[0], args[1], args[2], float64(n/2)
	if p = b.shift(-m).scale(m); n%2 == 1 {
		p = a.shift(m).times(a.plus(b).shift(m)).scale(-1)
	}
	return p.times(x).over(a.shift(float64(n - 1)).times(a.shift(float64(n)))), dual{value: 1}
}

// evaluate is Lentz's method. The terms that it needs grow as the root of the shapes.
func (terms fraction) evaluate(args *[3]dual) dual {
	const mostTerms, settled = 1_000_000, 0x1p-49
	_, f := terms(args, 0)
	c, d, quiet := f, dual{}, 0
	for n := 1; n < mostTerms && !math.IsNaN(f.value+f.slope); n++ {
		p, q := terms(args, n)
		c, d = q.plus(p.over(c)), dual{value: 1}.over(q.plus(p.times(d)))
		change := c.times(d)
		if f, quiet = f.times(change), quiet+1; math.Abs(change.value-1) > settled || math.Abs(change.slope) > settled*(1+math.Abs(c.slope/c.value)) {
			quiet = 0
		}
		// Every other term may be tiny long before the rest are.
		if quiet == 2 {
			return f
		}
	}
	return dual{math.NaN(), math.NaN()}
}

// fractionOp returns the op of a fraction, whose rule applies one more op for each partial derivative.
func fractionOp(arity int, terms fraction) *Op {
	const value = -1
	by := func(varied int) *Op {
		return &Op{Arity: arity, bounds: always(Reals), bind: func(dst *lanes.Vec, args []*lanes.Vec) func() {
			numbers := new([3]dual)
			return func() {
				for i := range *dst {
					for k, arg := range args {
						numbers[k] = dual{value: (*arg)[i]}
					}
					if varied == value {
						(*dst)[i] = terms.evaluate(numbers).value
					} else {
						numbers[varied].slope = 1
						(*dst)[i] = terms.evaluate(numbers).slope
					}
				}
			}
		}}
	}
	op, partials := by(value), []*Op{by(0), by(1), by(2)}
	op.rule = func(a adjoint, n *Node, i int) adjoint { return a.times(a.g.Apply(partials[i], n.args...)) }
	return op
}

// A dual is a number with its derivative by one argument.
type dual struct{ value, slope float64 }

func (x dual) shift(by float64) dual { return dual{x.value + by, x.slope} }
func (x dual) scale(by float64) dual { return dual{float64(x.value * by), float64(x.slope * by)} }
func (x dual) plus(y dual) dual      { return dual{x.value + y.value, x.slope + y.slope} }

func (x dual) times(y dual) dual {
	return dual{float64(x.value * y.value), float64(x.slope*y.value) + float64(x.value*y.slope)}
}

func (x dual) over(y dual) dual {
	quotient := x.value / y.value
	return dual{quotient, (x.slope - float64(quotient*y.slope)) / y.value}
}
