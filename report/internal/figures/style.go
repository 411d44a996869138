package figures

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours of Okabe and Ito (2008), which readers with any common colour blindness tell apart.
var (
	blue       = color.NRGBA{0, 114, 178, 255}
	vermillion = color.NRGBA{213, 94, 0, 255}
	green      = color.NRGBA{0, 158, 115, 255}
	purple     = color.NRGBA{204, 121, 167, 255}
	orange     = color.NRGBA{230, 159, 0, 255}
	skyBlue    = color.NRGBA{86, 180, 233, 255}
	ink        = color.NRGBA{32, 32, 32, 255}
)

// palette goes on with a wine, an olive, an indigo, a brown and a slate, for larger races.
var palette = []color.NRGBA{
	blue, vermillion, green, purple, orange, skyBlue, ink,
	{136, 34, 85, 255}, {153, 153, 51, 255}, {102, 68, 204, 255}, {140, 90, 50, 255}, {130, 145, 160, 255},
}

// The greys of what lies behind the data.
var (
	grey      = color.NRGBA{120, 120, 120, 255}
	lightGrey = color.NRGBA{218, 218, 218, 255}
	faint     = color.NRGBA{238, 238, 238, 255}
)

// A style says how marks look.
type style struct {
	color  color.NRGBA
	width  vg.Length
	dashes []vg.Length
	shape  draw.GlyphDrawer
}

var (
	dashed = []vg.Length{4, 2}
	// guide is for a line that is no data, such as zero or equality.
	guide = style{color: grey, width: 0.6, dashes: dashed}
)

// series is the style of the i-th of several things. Shapes differ as well as
// colours, and lines are dashed once the colours are used up.
func series(i int) style {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond, funnel}
	s := style{color: palette[i%len(palette)], width: 1.1, shape: shapes[i%len(shapes)]}
	if i >= len(palette) {
		s.dashes = dashed
	}
	return s
}

// A polygon is a filled glyph, with corners in units of its radius.
type polygon []vg.Point

var (
	diamond = polygon{{X: 1.15}, {Y: 1.15}, {X: -1.15}, {Y: -1.15}}
	funnel  = polygon{{X: -1, Y: 0.65}, {X: 1, Y: 0.65}, {Y: -1.1}}
)

// DrawGlyph implements draw.GlyphDrawer.
func (p polygon) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	corners := make([]vg.Point, len(p))
	for i, corner := range p {
		corners[i] = at.Add(corner.Scale(s.Radius))
	}
	c.FillPolygon(s.Color, corners)
}

func (s style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.color, Width: s.width, Dashes: s.dashes}
}

func (s style) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.color, Radius: 2.2, Shape: s.shape}
}

// translucent is a colour that covers the given share of what lies below.
func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// The sizes of type.
const smallType, normalType vg.Length = 7, 8

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}
