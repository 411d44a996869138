package figures

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// pageWidth spans a journal's page, and phoneWidth a phone's screen, with type of the same size.
	pageWidth, phoneWidth = 7 * vg.Inch, 262
	// tallest leaves room for a heading and a caption on a page of A4.
	tallest = 620
)

// A drawing lays itself out for a width, which it may exceed if it must.
type drawing func(width vg.Length) layout

// A layout has a size and paints itself on any canvas.
type layout struct {
	width, height vg.Length
	paint         func(draw.Canvas)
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

// grid lays panels of the given height out in rows, below their legend. On a phone, each has a row.
func grid(panels []*panel, columns int, height vg.Length, legend []entry) drawing {
	return func(width vg.Length) layout {
		t := tiling{min(columns, len(panels)), height, 12}
		if width < pageWidth {
			if t.columns = 1; panels[0].y.names == nil {
				t.height = min(height, 0.8*width)
			}
		}
		return t.layOut(panels, legend, width)
	}
}

// A tiling has panels of one size.
type tiling struct {
	columns     int
	height, gap vg.Length
}

// layOut leaves the place of a nil panel empty.
func (t tiling) layOut(panels []*panel, legend []entry, width vg.Length) layout {
	const margin = 6
	rows, key := (len(panels)+t.columns-1)/t.columns, layOutLegend(legend, width-2*margin)
	top := margin + key.height()
	if width >= pageWidth {
		t.height = min(t.height, max(tallest-top, tallest/2)/vg.Length(rows)-t.gap)
	}
	return layout{width, top + vg.Length(rows)*(t.height+t.gap) - t.gap + margin, func(c draw.Canvas) {
		key.paint(draw.Crop(c, 0, 0, 0, -margin))
		plots := t.plots(panels, rows, (width-2*margin+t.gap)/vg.Length(t.columns)-t.gap)
		tiles := draw.Tiles{Rows: rows, Cols: t.columns, PadX: t.gap, PadY: t.gap, PadTop: top, PadBottom: margin, PadLeft: margin, PadRight: margin}
		for row, areas := range plot.Align(plots, tiles, c) {
			for column, area := range areas {
				if p := plots[row][column]; p != nil {
					p.Draw(area)
				}
			}
		}
	}}
}

func (t tiling) plots(panels []*panel, rows int, width vg.Length) [][]*plot.Plot {
	plots, titles := make([][]*plot.Plot, rows), make([]string, len(panels))
	for row := range plots {
		plots[row] = make([]*plot.Plot, t.columns)
	}
	for i, p := range panels {
		if p != nil {
			titles[i] = p.title
		}
	}
	for i, title := range fitted(titles, normalType, width) {
		if panels[i] != nil {
			p := *panels[i]
			p.title, p.y.bare = title, p.y.bare || p.y.repeats && i%t.columns > 0
			plots[i/t.columns][i%t.columns] = p.plot(width, t.height)
		}
	}
	return plots
}
