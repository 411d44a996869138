package description

import "math"

// The arithmetic steps of a [Chain], by what they make of x and their operands y and z. The order is that of the search in [link].
const (
	Skip        = iota
	Plus        // x + y
	Minus       // x - y
	From        // y - x
	Times       // x·y
	Over        // x/y
	Into        // y/x
	TimesPlus   // x·y + z
	PlusProduct // x + y·z
)

// The functions of a [Chain], other than Skip.
const (
	TakeExp = iota + 1
	TakeLogistic
	TakeLog
	TakeRoot
)

// Chain takes x through two arithmetic steps, a function and a third step, with the bits that their own kernels
// give. The numbers stay in registers meanwhile, which is worth more than choosing the steps costs.
func Chain(dst *Lane, x Lane, first int, y1, z1 *Lane, second int, y2, z2 *Lane, function, third int, y3, z3 *Lane) {
	y := link(link(x, first, y1, z1), second, y2, z2)
	if function != Skip {
		y = take(y, function)
	}
	*dst = link(y, third, y3, z3)
}

//nolint:gocritic,staticcheck // A kernel has no switch, and a tree of ifs takes fewer jumps than a row of them.
func link(x float64, step int, y, z *float64) float64 {
	if step >= Times {
		if step == Times {
			x *= *y
		} else if step >= TimesPlus {
			if step == TimesPlus {
				x = math.FMA(x, *y, *z)
			} else {
				x = math.FMA(*y, *z, x)
			}
		} else if step == Over {
			x /= *y
		} else {
			x = *y / x
		}
	} else if step != Skip {
		if step == Plus {
			x += *y
		} else if step == Minus {
			x -= *y
		} else {
			x = *y - x
		}
	}
	return x
}

//nolint:gocritic,staticcheck // A kernel has no switch.
func take(x float64, function int) float64 {
	if function == TakeExp {
		x = exp(x)
	} else if function == TakeLogistic {
		x = logistic(x)
	} else if function == TakeLog {
		x = log(x)
	} else {
		x = math.Sqrt(x)
	}
	return x
}
