package figures

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// ticks returns about n ticks, at their values.
func (a *axis) ticks(n int) []plot.Tick {
	var ticks []plot.Tick
	for i, name := range a.names {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: name})
	}
	if a.names != nil {
		return ticks
	}
	limits := a.limits()
	values, size := linearTicks(limits, n), max(-limits.low, limits.high)
	exponents := size >= 1e6 || size < 1e-3
	if a.isLog() && limits.high >= 8*limits.low {
		values, exponents = logTicks(limits, n), limits.high >= 1e5 || limits.low < 1e-4
	}
	for _, x := range values {
		ticks = append(ticks, plot.Tick{Value: x, Label: tickLabel(x, exponents)})
	}
	return ticks
}

// fitNames shortens the labels of ticks that are names.
func (a *axis) fitNames(ticks []plot.Tick, width vg.Length) {
	for i, name := range fitted(a.names, smallType, width) {
		ticks[i].Label = name
	}
}

// spacedTicks returns ticks whose labels have room side by side along this length.
func (a *axis) spacedTicks(length vg.Length) []plot.Tick {
	const gap = 4
	limits := a.limits()
	along := func(t plot.Tick) vg.Length {
		return length * vg.Length((a.position(t.Value)-a.position(limits.low))/(a.position(limits.high)-a.position(limits.low)))
	}
	ticks := a.ticks(min(8, 3+int(length/60)))
	var last plot.Tick
	for i, t := range ticks {
		if last.Label != "" && max(along(t)-along(last), along(last)-along(t)) < gap+(widthOf(t.Label, smallType)+widthOf(last.Label, smallType))/2 {
			ticks[i].Label = ""
		} else if t.Label != "" {
			last = t
		}
	}
	return ticks
}

// linearTicks steps by 1, 2 or 5 times a power of ten, for at most n steps.
// gonum's own ticks print tiny and huge values in full.
func linearTicks(v interval, n int) []float64 {
	least := v.high/float64(n) - v.low/float64(n)
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	var ticks []float64
	for i := range n + 1 {
		if x := (math.Ceil(v.low/step) + float64(i)) * step; x <= v.high {
			ticks = append(ticks, x)
		}
	}
	return ticks
}

// logTicks takes the densest of the usual patterns that has at most n+1 ticks.
func logTicks(v interval, n int) []float64 {
	lowest, highest := int(math.Floor(math.Log10(v.low))), int(math.Ceil(math.Log10(v.high)))
	patterns := [][]float64{{1, 2, 5}, {1, 3}, {1}}
	for try := 0; ; try++ {
		pattern, stride := patterns[min(try, 2)], max(1, try-1)
		var ticks []float64
		for power := lowest; power <= highest; power++ {
			for _, digit := range pattern {
				if x := digit * math.Pow10(power); power%stride == 0 && v.low <= x && x <= v.high {
					ticks = append(ticks, x)
				}
			}
		}
		if len(ticks) <= n+1 {
			return ticks
		}
	}
}

// significant rounds x to the given number of digits.
func significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // It was just written.
	return x
}

func tickLabel(x float64, exponent bool) string {
	// Fourteen digits shed the error of 3 × 0.1, and adding 0 the sign of -0.
	x = significant(x+0, 14)
	label := strconv.FormatFloat(x, 'f', -1, 64)
	if exponent && x != 0 {
		label = strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strings.NewReplacer("e+00", "", "e-0", "e−", "e+0", "e", "e+", "e", "-", "−").Replace(label)
}
