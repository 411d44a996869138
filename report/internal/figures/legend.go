package figures

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/grouping"
)

// An entry of a legend explains one kind of mark.
type entry struct {
	label  string
	swatch swatch
}

// A swatch draws a sample of a mark around a point.
type swatch func(c draw.Canvas, centre vg.Point)

const swatchWidth, entryGap, legendLine vg.Length = 12, 9, 12

func lineSwatch(s style) swatch {
	return func(c draw.Canvas, at vg.Point) {
		c.StrokeLine2(s.line(), at.X-swatchWidth/2, at.Y, at.X+swatchWidth/2, at.Y)
	}
}

func symbolSwatch(s style) swatch {
	return func(c draw.Canvas, at vg.Point) { c.DrawGlyph(s.glyph(), at) }
}

func ribbonSwatch(s style) swatch {
	return func(c draw.Canvas, at vg.Point) {
		lineSwatch(s)(c, at)
		symbolSwatch(s)(c, at)
	}
}

func areaSwatch(fill color.NRGBA) swatch { return lineSwatch(style{color: fill, width: 7}) }

func (e entry) width() vg.Length { return swatchWidth + 3 + widthOf(e.label, normalType) + entryGap }

// A legendLayout has a legend's entries in rows.
type legendLayout struct {
	rows   [][]entry
	widths []vg.Length
}

func layOutLegend(legend []entry, width vg.Length) (l legendLayout) {
	// A longer legend would leave no room for the panels.
	const mostEntries, longestLabel = 24, 200
	if more := len(legend) - mostEntries; more > 1 {
		legend = append(legend[:mostEntries:mostEntries], entry{fmt.Sprintf("and %d more", more), func(draw.Canvas, vg.Point) {}})
	}
	labels := make([]string, len(legend))
	for i, e := range legend {
		labels[i] = e.label
	}
	for i, label := range fitted(labels, normalType, longestLabel) {
		e := entry{label, legend[i].swatch}
		if len(l.rows) == 0 || l.widths[len(l.rows)-1]+e.width() > width {
			l.rows, l.widths = append(l.rows, nil), append(l.widths, 0)
		}
		last := len(l.rows) - 1
		l.rows[last], l.widths[last] = append(l.rows[last], e), l.widths[last]+e.width()
	}
	return l
}

func (l legendLayout) height() vg.Length { return vg.Length(len(l.rows))*legendLine + 4 }

// paint centres the legend at the top of the canvas.
func (l legendLayout) paint(c draw.Canvas) {
	for i, row := range l.rows {
		at := vg.Point{X: c.Center().X - (l.widths[i]-entryGap)/2, Y: c.Max.Y - vg.Length(i)*legendLine - 4}
		for _, e := range row {
			e.swatch(c, at.Add(vg.Point{X: swatchWidth / 2}))
			c.FillText(lettering(normalType, text.XLeft, text.YCenter), at.Add(vg.Point{X: swatchWidth + 3, Y: 1}), e.label)
			at.X += e.width()
		}
	}
}

func dotEntry(label string, fill color.NRGBA) entry {
	return entry{label, symbolSwatch(style{color: fill, shape: diamond})}
}

func withoutRepeats(legend []entry) []entry {
	var kept []entry
	for _, same := range grouping.By(legend, func(e entry) string { return e.label }) {
		kept = append(kept, same.Items[0])
	}
	return kept
}
