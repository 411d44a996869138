package figures

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG returns the figure as an SVG file, in which text is text.
func (f Figure) SVG() ([]byte, error) { return f.drawing(pageWidth).svg() }

// NarrowSVG is SVG for a phone's screen.
func (f Figure) NarrowSVG() ([]byte, error) { return f.drawing(phoneWidth).svg() }

func (l layout) svg() ([]byte, error) {
	c := &svgCanvas{Canvas: vgsvg.New(l.width, l.height)}
	svg, err := l.render(c)
	// A reader may lack the font. Arial and Helvetica have its widths, and any other is fitted to them.
	svg = bytes.ReplaceAll(svg, []byte(`"font-family:Liberation Sans;`), []byte(`"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	pieces := bytes.Split(svg, []byte("<text "))
	svg = pieces[0]
	for i, width := range c.widths {
		svg = fmt.Appendf(svg, `<text textLength="%.4g" lengthAdjust="spacingAndGlyphs" %s`, width, pieces[i+1])
	}
	return svg, err
}

// An svgCanvas notes how wide each text is meant to be.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

// FillString implements vg.Canvas.
func (c *svgCanvas) FillString(face font.Face, at vg.Point, words string) {
	c.widths = append(c.widths, face.Width(words))
	c.Canvas.FillString(face, at, words)
}

// PDF returns the figure as a PDF file, in which text is outlines.
func (f Figure) PDF() ([]byte, error) {
	l := f.drawing(pageWidth)
	c := &pdfCanvas{Canvas: vgpdf.New(l.width, l.height)}
	pdf, err := l.render(c)
	return pdf, errors.Join(err, c.err)
}

func (l layout) render(to vg.CanvasWriterTo) ([]byte, error) {
	c := draw.New(to)
	c.SetColor(color.White)
	c.Fill(c.Path())
	l.paint(c)
	var out bytes.Buffer
	_, err := to.WriteTo(&out)
	return out.Bytes(), err
}

// A pdfCanvas mends two faults of gonum's: it garbles text beyond ASCII, and
// darkens translucent colours.
type pdfCanvas struct {
	*vgpdf.Canvas
	buffer sfnt.Buffer
	err    error
}

// SetColor passes on components that are not multiplied by alpha, as PDF wants them.
func (c *pdfCanvas) SetColor(paint color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(paint).(color.NRGBA)))
}

// FillString draws the outlines of the glyphs.
func (c *pdfCanvas) FillString(face font.Face, at vg.Point, words string) {
	em := fixed.I(int(face.Face.UnitsPerEm()))
	unit := face.Font.Size / vg.Length(em)
	var path vg.Path
	for _, r := range words {
		glyph, indexErr := face.Face.GlyphIndex(&c.buffer, r)
		advance, advanceErr := face.Face.GlyphAdvance(&c.buffer, glyph, em, xfont.HintingNone)
		segments, loadErr := face.Face.LoadGlyph(&c.buffer, glyph, em, nil)
		if c.err = errors.Join(c.err, indexErr, advanceErr, loadErr); c.err != nil {
			return
		}
		path = appendOutline(path, segments, at, unit)
		at.X += vg.Length(advance) * unit
	}
	if path != nil {
		c.Fill(path)
	}
}

// appendOutline raises TrueType's quadratic curves to the cubic ones that PDF has.
func appendOutline(path vg.Path, segments sfnt.Segments, origin vg.Point, unit vg.Length) vg.Path {
	place := func(p fixed.Point26_6) vg.Point {
		return origin.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(unit))
	}
	for _, s := range segments {
		switch p := place(s.Args[0]); s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p)
		case sfnt.SegmentOpLineTo:
			path.Line(p)
		default:
			from, to := path[len(path)-1].Pos, place(s.Args[1])
			path.CubeTo(p.Add(from.Sub(p).Scale(1.0/3)), p.Add(to.Sub(p).Scale(1.0/3)), to)
		}
	}
	return path
}
