package figures

import (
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

func (e entry) text() string { return short(e.label, 40) }

func (e entry) width() vg.Length {
	return swatchWidth + 3 + lettering(normalType, text.XLeft, text.YCenter).Width(e.text()) + entryGap
}

// legendRows breaks the entries into rows that fit the page, and gives their widths.
func legendRows(legend []entry) (rows [][]entry, widths []vg.Length) {
	for _, e := range legend {
		if len(rows) == 0 || widths[len(rows)-1]+e.width() > pageWidth {
			rows, widths = append(rows, nil), append(widths, 0)
		}
		last := len(rows) - 1
		rows[last], widths[last] = append(rows[last], e), widths[last]+e.width()
	}
	return rows, widths
}

func legendHeight(legend []entry) vg.Length {
	rows, _ := legendRows(legend)
	return vg.Length(len(rows))*legendLine + 4
}

// paintLegend centres the legend at the top of the canvas.
func paintLegend(c draw.Canvas, legend []entry) {
	rows, widths := legendRows(legend)
	for i, row := range rows {
		at := vg.Point{X: c.Center().X - (widths[i]-entryGap)/2, Y: c.Max.Y - vg.Length(i)*legendLine - 4}
		for _, e := range row {
			e.swatch(c, at.Add(vg.Point{X: swatchWidth / 2}))
			c.FillText(lettering(normalType, text.XLeft, text.YCenter), at.Add(vg.Point{X: swatchWidth + 3, Y: 1}), e.text())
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
