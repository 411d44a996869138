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
	out.Title.Text, out.Title.Padding = short(p.title, int(width/4.2)), 4
	out.Title.TextStyle = lettering(normalType, text.XCenter, text.YTop)
	xTicks, yTicks := p.x.ticks(min(8, 3+int(width/60))), p.y.ticks(min(7, 3+int(height/50)))
	p.x.apply(&out.X, width, xTicks)
	p.y.apply(&out.Y, height, yTicks)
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

// panelsOf suggests how to lay out n panels of curves.
func panelsOf(n int) (columns int, height vg.Length) {
	switch n {
	case 1:
		return 1, 220
	case 2, 4:
		return 2, 175
	default:
		return 3, 160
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
			plots[i/columns][i%columns] = p.plot(pageWidth/vg.Length(columns), height)
		}
		paintLegend(draw.Crop(c, 0, 0, 0, -margin), legend)
		tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: gap, PadY: gap, PadTop: top, PadBottom: margin, PadLeft: margin, PadRight: margin}
		areas := plot.Align(plots, tiles, c)
		for i := range panels {
			plots[i/columns][i%columns].Draw(areas[i/columns][i%columns])
		}
	}}
}
