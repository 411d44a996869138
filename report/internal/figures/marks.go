package figures

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// add puts a mark in front of the others, and makes room for its points.
func (p *panel) add(points []point, mark func(canvas)) {
	for _, at := range points {
		p.x.values.cover(at.x)
		p.y.values.cover(at.y)
	}
	p.marks = append(p.marks, mark)
}

// curve joins the points.
func (p *panel) curve(s style, points []point) {
	p.add(points, func(c canvas) { c.stroke(s, points...) })
}

// symbols draws the style's shape at each point.
func (p *panel) symbols(s style, points ...point) {
	p.add(points, func(c canvas) {
		for _, at := range c.path(points) {
			c.DrawGlyph(s.glyph(), at)
		}
	})
}

// rings set points apart.
func (p *panel) rings(points []point) {
	p.add(nil, func(c canvas) {
		for _, at := range c.path(points) {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: 4.5, Shape: draw.RingGlyph{}}, at)
		}
	})
}

// cloud draws thousands of small squares as one path. To keep files small, each
// is a short thick line, and one that would hide behind another is left out.
func (p *panel) cloud(fill color.NRGBA, points []point) {
	const side, steps = 1.5, 2 // A place is rounded to so many steps a point.
	snap := func(x vg.Length) vg.Length { return vg.Length(math.Round(steps*float64(x)) / steps) }
	p.add(points, func(c canvas) {
		var path vg.Path
		taken := map[[2]int]bool{}
		for _, at := range c.path(points) {
			if cell := [2]int{int(at.X), int(at.Y)}; c.Contains(at) && !taken[cell] {
				taken[cell], at = true, vg.Point{X: snap(at.X - side/2), Y: snap(at.Y)}
				path.Move(at)
				path.Line(at.Add(vg.Point{X: side}))
			}
		}
		if path != nil {
			c.SetLineStyle(draw.LineStyle{Color: fill, Width: side})
			c.Stroke(path)
		}
	})
}

// reach makes room for points that may be cut off by a log axis.
func (p *panel) reach(points ...point) {
	for _, at := range points {
		p.x.ends.cover(at.x)
		p.y.ends.cover(at.y)
	}
}

// bar joins the two ends of an interval.
func (p *panel) bar(s style, from, to point) {
	s.dashes = nil
	p.reach(from, to)
	p.add(nil, func(c canvas) { c.stroke(s, from, to) })
}

// area fills the space between two curves, behind the marks so far.
func (p *panel) area(fill color.NRGBA, lower, upper []point) {
	outline := slices.Clone(upper)
	slices.Reverse(outline)
	outline = append(outline, lower...)
	p.reach(outline...)
	p.marks = slices.Insert(p.marks, 0, func(c canvas) { c.FillPolygon(fill, c.ClipPolygonXY(c.path(outline))) })
}

// A spread is a value at x, and an interval around it.
type spread struct{ x, low, mid, high float64 }

// ribbon joins the values, and shades their intervals.
func (p *panel) ribbon(s style, spreads []spread) {
	var lower, middle, upper []point
	for _, v := range spreads {
		lower, middle, upper = append(lower, point{v.x, v.low}), append(middle, point{v.x, v.mid}), append(upper, point{v.x, v.high})
	}
	p.area(translucent(s.color, 0.15), lower, upper)
	if p.curve(s, middle); len(middle) <= 12 {
		p.symbols(s, middle...)
	}
}

// rule draws a guide between points that depend on the axes' final ranges.
func (p *panel) rule(ends func(x, y interval) (from, to point)) {
	p.add(nil, func(c canvas) {
		from, to := ends(p.x.limits(), p.y.limits())
		c.stroke(guide, from, to)
	})
}

// mark draws an upright guide, and makes room for it.
func (p *panel) mark(x float64) {
	p.x.values.cover(x)
	p.rule(func(_, y interval) (point, point) { return point{x, y.low}, point{x, y.high} })
}

// label writes beside a point, on the side with more room.
func (p *panel) label(at point, words string) {
	p.add(nil, func(c canvas) {
		place, side := c.at(at).Add(vg.Point{X: 7}), text.XLeft
		if place.X > c.Center().X {
			place.X, side = place.X-14, text.XRight
		}
		c.FillText(lettering(smallType, side, text.YCenter), place, short(words, smallType, c.Size().X/2-7))
	})
}

// meansAxis is an axis with room for the rows' means.
func meansAxis(label string, s scale, rows []finished.Estimate) axis {
	if !slices.ContainsFunc(rows, func(e finished.Estimate) bool { return e.Replicates != 1 }) {
		label = strings.TrimPrefix(label, "mean ")
	}
	a := axis{label: label, scale: s}
	for _, e := range rows {
		a.values.cover(e.Mean)
	}
	return a
}

// confidence is a mean with its 95% interval from Student's t, or NaN ends for a single
// replicate. A log axis gets the interval of the mean's logarithm, which stays positive.
func (a *axis) confidence(x float64, e finished.Estimate) spread {
	half := e.MCSE * distuv.StudentsT{Sigma: 1, Nu: float64(max(1, e.Replicates-1))}.Quantile(0.975)
	if a.isLog() {
		return spread{x, e.Mean * math.Exp(-half/e.Mean), e.Mean, e.Mean * math.Exp(half/e.Mean)}
	}
	return spread{x, e.Mean - half, e.Mean, e.Mean + half}
}
