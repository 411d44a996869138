package figures

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// A scale says when an axis is logarithmic. It never is if that would hide a value.
type scale int

const (
	linear scale = iota
	logarithmic
	// logIfWide takes the logarithm of values that lie wideRatio apart.
	logIfWide
)

const wideRatio = 12

// An axis gathers the values that a panel shows along it, and then finds its range and ticks.
type axis struct {
	label string
	scale scale
	// names, if given, label the positions 0, -1, -2, ... in place of numbers.
	names []string
	// fixed, if not empty, is the range whatever the values.
	fixed interval
	// values must be visible; ends, such as those of error bars, may be cut off by a log scale.
	values, ends interval
}

// An interval is a range of finite numbers. The zero interval is empty.
type interval struct {
	low, high float64
	filled    bool
}

func between(low, high float64) interval { return interval{low, high, true} }

func (v *interval) cover(xs ...float64) {
	for _, x := range xs {
		switch {
		case !finite(x):
		case v.filled:
			v.low, v.high = min(v.low, x), max(v.high, x)
		default:
			*v = between(x, x)
		}
	}
}

// padded widens the interval on both sides by a share of its length, or of its place if it has no length.
func (v interval) padded(share float64) interval {
	margin := share * (v.high - v.low)
	if size := max(math.Abs(v.low), math.Abs(v.high)); margin <= 1e-12*size {
		margin = size / 10
	}
	if margin < 1e-300 {
		margin = 1
	}
	return between(v.low-margin, v.high+margin)
}

func (a *axis) isLog() bool {
	return a.values.low > 0 && (a.scale == logarithmic || a.scale == logIfWide && a.values.high > wideRatio*a.values.low)
}

func (a *axis) limits() interval {
	const margin = 0.04
	all := a.values
	if a.ends.filled {
		all.cover(a.ends.low, a.ends.high)
	}
	switch {
	case a.fixed.filled:
		return a.fixed
	case a.names != nil:
		return between(0.5-float64(len(a.names)), 0.5)
	case a.isLog():
		logs := between(math.Log(max(all.low, a.values.low/2)), math.Log(all.high)).padded(margin)
		return between(math.Exp(logs.low), math.Exp(logs.high))
	default:
		return all.padded(margin)
	}
}

// apply sets up gonum's axis, with about the given number of ticks.
func (a *axis) apply(to *plot.Axis, ticks int) {
	limits := a.limits()
	to.Min, to.Max, to.Padding = limits.low, limits.high, 0
	to.Label.Text, to.Label.Padding = short(a.label, 60), 3
	to.Label.TextStyle = lettering(normalType, to.Label.TextStyle.XAlign, to.Label.TextStyle.YAlign)
	to.Tick.Label = lettering(smallType, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Color, to.Tick.Color, to.Tick.Length = grey, grey, 3
	switch {
	case a.names != nil:
		var marks plot.ConstantTicks
		for i, name := range a.names {
			marks = append(marks, plot.Tick{Value: -float64(i), Label: short(name, 36)})
		}
		to.Tick.Marker = marks
	case a.isLog():
		to.Scale, to.Tick.Marker = plot.LogScale{}, logTicks(limits, ticks)
	default:
		to.Tick.Marker = linearTicks(limits, ticks)
	}
}

// linearTicks steps by 1, 2 or 5 times a power of ten, for at most n steps.
// gonum's own ticks print tiny and huge values in full.
func linearTicks(v interval, n int) plot.ConstantTicks {
	least := v.high/float64(n) - v.low/float64(n)
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	var ticks plot.ConstantTicks
	for i := range n + 1 {
		if x := (math.Ceil(v.low/step) + float64(i)) * step; x <= v.high {
			ticks = append(ticks, tick(x))
		}
	}
	return ticks
}

// logTicks takes the densest of the usual patterns that has at most n+1 ticks.
func logTicks(v interval, n int) plot.ConstantTicks {
	lowest, highest := int(math.Floor(math.Log10(v.low))), int(math.Ceil(math.Log10(v.high)))
	if v.high < 8*v.low {
		return linearTicks(v, n)
	}
	patterns := [][]float64{{1, 2, 5}, {1, 3}, {1}}
	for try := 0; ; try++ {
		pattern, stride := patterns[min(try, 2)], max(1, try-1)
		var ticks plot.ConstantTicks
		for power := lowest; power <= highest; power++ {
			for _, digit := range pattern {
				if x := digit * math.Pow10(power); power%stride == 0 && v.low <= x && x <= v.high {
					ticks = append(ticks, tick(x))
				}
			}
		}
		if len(ticks) <= n+1 {
			return ticks
		}
	}
}

func tick(x float64) plot.Tick {
	label := strconv.FormatFloat(x+0, 'g', 14, 64)
	if math.Abs(x) >= 1e6 {
		rounded, _ := strconv.ParseFloat(label, 64) // It was just written.
		label = strconv.FormatFloat(rounded, 'e', -1, 64)
	}
	return plot.Tick{Value: x, Label: strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−").Replace(label)}
}
