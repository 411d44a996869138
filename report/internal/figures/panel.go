package figures

import (
	"math"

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
	panel *panel
	plot  *plot.Plot
}

// A point is in the units of the data.
type point struct{ x, y float64 }

func zip(xs, ys []float64) []point {
	points := make([]point, min(len(xs), len(ys)))
	for i := range points {
		points[i] = point{xs[i], ys[i]}
	}
	return points
}

func (c canvas) at(p point) vg.Point {
	return vg.Point{X: c.X(c.plot.X.Norm(c.panel.x.position(p.x))), Y: c.Y(c.plot.Y.Norm(c.panel.y.position(p.y)))}
}

// path places the points that are numbers.
func (c canvas) path(points []point) []vg.Point {
	var path []vg.Point
	for _, p := range points {
		if math.Abs(p.x)+math.Abs(p.y) < math.Inf(1) {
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

// A plotter is a function that gonum calls to fill a plot.
type plotter func(draw.Canvas, *plot.Plot)

func (f plotter) Plot(area draw.Canvas, on *plot.Plot) { f(area, on) }

func (p *panel) plot(width, height vg.Length) *plot.Plot {
	out := plot.New()
	out.BackgroundColor = nil
	out.Title.Text, out.Title.Padding = p.title, 4
	out.Title.TextStyle = lettering(normalType, text.XCenter, text.YTop)
	yTicks := p.y.ticks(min(7, 3+int(height/50)))
	p.y.fitNames(yTicks, min(150, width/2))
	// What the y axis takes is lost to the x axis.
	across := width
	for _, t := range yTicks {
		if !p.y.bare {
			across = min(across, width-widthOf(t.Label, smallType)-18)
		}
	}
	xTicks := p.x.spacedTicks(across)
	p.x.apply(&out.X, across, xTicks)
	p.y.apply(&out.Y, height-24, yTicks)
	out.Add(plotter(func(area draw.Canvas, on *plot.Plot) {
		c := canvas{area, p, on}
		c.paintRules(xTicks, yTicks)
		for _, mark := range p.marks {
			mark(c)
		}
	}))
	return out
}

func (c canvas) paintRules(xTicks, yTicks []plot.Tick) {
	rule := style{color: faint, width: 0.5}
	x, y := c.panel.x.limits(), c.panel.y.limits()
	for _, t := range xTicks {
		c.stroke(rule, point{t.Value, y.low}, point{t.Value, y.high})
	}
	for _, t := range yTicks {
		if c.panel.y.names != nil {
			t.Value += 0.5 // Rules part the rows.
		}
		c.stroke(rule, point{x.low, t.Value}, point{x.high, t.Value})
	}
}

// share gives one axis of all the panels the same range, so that they can be compared.
func share(panels []*panel, of func(*panel) *axis) {
	var values, ends interval
	for _, p := range panels {
		values.join(of(p).values)
		ends.join(of(p).ends)
	}
	for _, p := range panels {
		of(p).values, of(p).ends = values, ends
	}
}
