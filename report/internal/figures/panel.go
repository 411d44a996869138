package figures

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// mostPanels keeps a figure to one page.
const mostPanels = 12

// A panel is one pair of axes and the marks between them, from back to front.
type panel struct {
	title string
	x, y  axis
	marks []func(canvas)
}

// A canvas is a panel's area, once its axes have their ranges.
type canvas struct {
	draw.Canvas
	plot *plot.Plot
}

// A point is in the units of the data.
type point struct{ x, y float64 }

// at places a point. What a log axis cannot show goes to its low end.
func (c canvas) at(p point) vg.Point {
	norm := func(a *plot.Axis, v float64) float64 {
		if _, log := a.Scale.(plot.LogScale); log && v <= 0 {
			return 0
		}
		return a.Norm(v)
	}
	return vg.Point{X: c.X(norm(&c.plot.X, p.x)), Y: c.Y(norm(&c.plot.Y, p.y))}
}

// path places the points that are finite.
func (c canvas) path(points []point) []vg.Point {
	var path []vg.Point
	for _, p := range points {
		if finite(p.x) && finite(p.y) {
			path = append(path, c.at(p))
		}
	}
	return path
}

func (c canvas) stroke(s style, points ...point) {
	if path := c.path(points); len(path) > 1 {
		c.StrokeLines(s.line(), c.ClipLinesXY(path)...)
	}
}

// Plot implements plot.Plotter.
func (p *panel) Plot(area draw.Canvas, on *plot.Plot) {
	c := canvas{area, on}
	rule := style{color: faint, width: 0.5}
	for _, t := range on.X.Tick.Marker.Ticks(on.X.Min, on.X.Max) {
		c.stroke(rule, point{t.Value, on.Y.Min}, point{t.Value, on.Y.Max})
	}
	for _, t := range on.Y.Tick.Marker.Ticks(on.Y.Min, on.Y.Max) {
		if p.y.names != nil {
			t.Value += 0.5 // Rules part the rows.
		}
		c.stroke(rule, point{on.X.Min, t.Value}, point{on.X.Max, t.Value})
	}
	for _, mark := range p.marks {
		mark(c)
	}
}

func (p *panel) plot(width vg.Length) *plot.Plot {
	out := plot.New()
	out.BackgroundColor = nil
	out.Title.Text, out.Title.Padding = short(p.title, int(width/4.2)), 2
	out.Title.TextStyle = lettering(normalType, text.XCenter, text.YTop)
	p.x.apply(&out.X, min(8, 2+int(width/55)))
	p.y.apply(&out.Y, 6)
	out.Add(p)
	return out
}

// shareRanges gives the panels the same axes, so that they can be compared.
func shareRanges(panels []*panel) {
	var x, y interval
	for _, p := range panels {
		x.cover(p.x.values.low, p.x.values.high)
		y.cover(p.y.values.low, p.y.values.high)
	}
	for _, p := range panels {
		p.x.values, p.y.values = x, y
	}
}

// panelsOf suggests how to lay out n panels of curves.
func panelsOf(n int) (columns int, height vg.Length) {
	switch n {
	case 1:
		return 1, 220
	case 2, 4:
		return 2, 175
	default:
		return 3, 145
	}
}

// grid lays panels of the given height out in rows across the page, below their legend.
func grid(panels []*panel, columns int, height vg.Length, legend []entry) drawing {
	const gap, margin = 12, 6
	columns = min(columns, len(panels))
	rows := (len(panels) + columns - 1) / columns
	top := margin + legendHeight(legend)
	return drawing{pageWidth, top + vg.Length(rows)*(height+gap) - gap + margin, func(c draw.Canvas) {
		plots := make([][]*plot.Plot, rows)
		for row := range plots {
			plots[row] = make([]*plot.Plot, columns)
		}
		for i, p := range panels {
			plots[i/columns][i%columns] = p.plot(pageWidth / vg.Length(columns))
		}
		paintLegend(draw.Crop(c, 0, 0, 0, -margin), legend)
		tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: gap, PadY: gap, PadTop: top, PadBottom: margin, PadLeft: margin, PadRight: margin}
		areas := plot.Align(plots, tiles, c)
		for i := range panels {
			plots[i/columns][i%columns].Draw(areas[i/columns][i%columns])
		}
	}}
}
