package report

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/roadrunner/roadrunner/report/internal/figures"
)

// FigureFolder is the folder of figures in a run's folder. No table can have its name.
const FigureFolder = "_figures"

// A picture is a figure as the page holds it.
type picture struct {
	figures.Figure
	// File is the name of its files, without their extensions.
	File         string
	Wide, Narrow template.HTML
	svg, pdf     []byte
}

// SVGLink holds the file, so that it can be saved from a page that was sent alone.
func (p picture) SVGLink() template.URL { return dataURL("image/svg+xml", p.svg) }

// PDFLink does the same.
func (p picture) PDFLink() template.URL { return dataURL("application/pdf", p.pdf) }

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// inline relies on the SVG writer, which has escaped all text in the drawing.
func inline(svg []byte) template.HTML {
	_, element, _ := strings.Cut(string(svg), "<svg")
	return template.HTML("<svg" + element)
}

func render(drawn []figures.Figure) ([]picture, error) {
	var names []string
	pictures := make([]picture, len(drawn))
	for i, f := range drawn {
		names = append(names, fileName(f, names))
		svg, svgErr := f.SVG()
		narrow, narrowErr := f.NarrowSVG()
		pdf, pdfErr := f.PDF()
		if err := errors.Join(svgErr, narrowErr, pdfErr); err != nil {
			return nil, fmt.Errorf("drawing %s: %w", names[i], err)
		}
		pictures[i] = picture{f, names[i], inline(svg), inline(narrow), svg, pdf}
	}
	return pictures, nil
}

// fileName gives a name that is not taken, and that any file system, URL and LaTeX document accepts.
func fileName(f figures.Figure, taken []string) string {
	words := strings.FieldsFunc(strings.ToLower(fmt.Sprintf("%.60s-%.60s", f.Stage, f.Name)), func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit)
	})
	name := strings.Join(words, "-")
	for n := 2; name == "" || slices.Contains(taken, name); n++ {
		name = fmt.Sprint(strings.Join(words, "-"), "_", n)
	}
	return name
}
