package figures

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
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

// largest leaves room for margins and ticks below the largest double.
const largest = 1e300

// drawable reports whether an axis can hold x.
func drawable(x float64) bool { return math.Abs(x) <= largest }

// An axis gathers the values that a panel shows along it, and then finds its range and ticks.
type axis struct {
	label string
	scale scale
	// names, if given, label the positions 0, -1, -2, ... in place of numbers.
	names []string
	// bare leaves out the label and the ticks' labels. An axis that repeats that of the panel to its left is bare if there is one.
	bare, repeats bool
	// fixed, if not empty, is the range whatever the values.
	fixed interval
	// values must be visible; ends, such as those of error bars, may be cut off by a log scale.
	values, ends interval
}

// An interval is a range of drawable numbers. The zero interval is empty.
type interval struct {
	low, high float64
	filled    bool
}

func between(low, high float64) interval { return interval{low, high, true} }

func (v *interval) cover(xs ...float64) {
	for _, x := range xs {
		switch {
		case !drawable(x):
		case v.filled:
			v.low, v.high = min(v.low, x), max(v.high, x)
		default:
			*v = between(x, x)
		}
	}
}

func (v *interval) join(other interval) {
	if other.filled {
		v.cover(other.low, other.high)
	}
}

// padded widens the interval on both sides by a share of its length, or of its place if it has no length.
func (v interval) padded(share float64) interval {
	margin := share * (v.high - v.low)
	if size := max(math.Abs(v.low), math.Abs(v.high)); margin <= 1e-12*size {
		margin = size / 10
	}
	if margin < 1/largest {
		margin = 1
	}
	return between(v.low-margin, v.high+margin)
}

func (a *axis) isLog() bool {
	return a.values.low >= 1/largest && (a.scale == logarithmic || a.scale == logIfWide && a.values.high > wideRatio*a.values.low)
}

func (a *axis) limits() interval {
	const margin = 0.04
	all := a.values
	all.join(a.ends)
	switch {
	case a.fixed.filled:
		return a.fixed
	case a.names != nil:
		return between(0.5-float64(len(a.names)), 0.5)
	case a.isLog():
		logs := between(math.Log(max(all.low, a.values.low/2)), math.Log(min(all.high, 3*a.values.high))).padded(margin)
		return between(max(math.Exp(logs.low), 1/largest), min(math.Exp(logs.high), 2*largest))
	default:
		return all.padded(margin)
	}
}

// position is where x lies on gonum's axis, which is always linear: its log
// scale misplaces labels. What a log axis cannot show goes to its low end.
func (a *axis) position(x float64) float64 {
	switch {
	case !a.isLog():
		return x
	case x <= 0:
		return math.Log(a.limits().low)
	default:
		return math.Log(x)
	}
}

// apply sets up gonum's axis, which will be about as long as given.
func (a *axis) apply(to *plot.Axis, length vg.Length, ticks []plot.Tick) {
	limits := a.limits()
	to.Min, to.Max, to.Padding = a.position(limits.low), a.position(limits.high), 0
	to.Label.Text, to.Label.Padding = short(a.label, normalType, length), 3
	to.Label.TextStyle = lettering(normalType, to.Label.TextStyle.XAlign, to.Label.TextStyle.YAlign)
	to.Tick.Label = lettering(smallType, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Color, to.Tick.Color, to.Tick.Length = grey, grey, 3
	placed := slices.Clone(ticks)
	for i := range placed {
		if placed[i].Value = a.position(placed[i].Value); a.bare {
			placed[i].Label = ""
		}
	}
	if a.bare {
		to.Label.Text = ""
	}
	to.Tick.Marker = plot.ConstantTicks(placed)
}
