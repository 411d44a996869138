//lanes:public

package description

import "math"

// Add sets dst = x + y.
func Add(dst *Lane, x, y Lane) { *dst = x + y }

// Sub sets dst = x - y.
func Sub(dst *Lane, x, y Lane) { *dst = x - y }

// Mul sets dst = x·y.
func Mul(dst *Lane, x, y Lane) { *dst = x * y }

// Div sets dst = x/y.
func Div(dst *Lane, x, y Lane) { *dst = x / y }

// Sqrt sets dst = √x.
func Sqrt(dst *Lane, x Lane) { *dst = math.Sqrt(x) }

// Affine sets dst = slope·x + intercept.
func Affine(dst *Lane, x Lane, slope, intercept float64) { *dst = math.FMA(slope, x, intercept) }

// Combine sets dst to the sum of the rows, each times its weight.
func Combine(dst *Lane, rows []Lane, weights []float64) {
	need(rows, len(weights))
	sum := 0.0
	for i, weight := range weights {
		sum = math.FMA(weight, rows[i], sum)
	}
	*dst = sum
}

// Tally counts the rows of x that hold value.
//
//lanes:private
func Tally(count *Lane, x []Lane, value float64) {
	sum := 0.0
	for _, v := range x {
		sum += indicator(v == value)
	}
	*count = sum
}

// chosen returns rows[choice·apart], for a choice among count.
func chosen(rows []float64, choice float64, count, apart int) float64 {
	value := rows[0]
	for k := 1; k < count; k++ {
		value = pick(choice == float64(k), rows[k*apart], value)
	}
	return value
}

func indicator(condition bool) float64 { return pick(condition, 1.0, 0.0) }

// inverseRoot returns 1/√x to 10⁻¹⁵, for a positive normal x. Halving the exponent's
// bits comes within 4%, and two steps of the series in e = 1 - x·y² do the rest, in
// a fraction of the time that AVX-512's divider takes for a root and a quotient.
func inverseRoot(x float64) float64 {
	y := math.Float64frombits(0x5fe6eb50c7b537a9 - math.Float64bits(x)>>1)
	e := math.FMA(-(x * y), y, 1)
	y = math.FMA(y*e, polynomial(e, 1.0/2, 3.0/8, 5.0/16), y)
	e = math.FMA(-(x * y), y, 1)
	return math.FMA(y*e, polynomial(e, 1.0/2, 3.0/8), y)
}
