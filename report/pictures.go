package report

import (
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"

	"github.com/roadrunner/roadrunner/report/internal/figures"
)

// FigureFolder is the folder of figures in a run's folder. No table can have its name.
const FigureFolder = "_figures"

// ledgerName is the file that lists the figures in their folder, so that a
// later report removes its outdated ones and leaves users' files alone.
const ledgerName = ".written"

// A picture is a figure as the page holds it.
type picture struct {
	figures.Figure
	// File is the name of its files, without their extensions.
	File     string
	Inline   template.HTML
	svg, pdf []byte
}

func render(drawn []figures.Figure) ([]picture, error) {
	var names []string
	pictures := make([]picture, len(drawn))
	for i, f := range drawn {
		names = append(names, fileName(f, names))
		svg, svgErr := f.SVG()
		pdf, pdfErr := f.PDF()
		if err := errors.Join(svgErr, pdfErr); err != nil {
			return nil, fmt.Errorf("drawing %s: %w", names[i], err)
		}
		// The SVG writer has escaped all text in the drawing.
		_, element, _ := strings.Cut(string(svg), "<svg")
		pictures[i] = picture{f, names[i], template.HTML("<svg" + element), svg, pdf}
	}
	return pictures, nil
}

func savePictures(folder string, pictures []picture) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var names []string
	for _, p := range pictures {
		names = append(names, p.File)
	}
	if err := replaceLedger(folder, names); err != nil {
		return err
	}
	for _, p := range pictures {
		path := filepath.Join(folder, p.File)
		if err := errors.Join(renameio.WriteFile(path+".svg", p.svg, 0o666), renameio.WriteFile(path+".pdf", p.pdf, 0o666)); err != nil {
			return err
		}
	}
	return nil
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

// replaceLedger removes the figures of the report before, and lists the new ones before they are written.
func replaceLedger(folder string, names []string) error {
	path := filepath.Join(folder, ledgerName)
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name := range strings.FieldsSeq(string(before)) {
		for _, extension := range []string{".svg", ".pdf"} {
			if err := os.Remove(filepath.Join(folder, filepath.Base(name)+extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return renameio.WriteFile(path, []byte(strings.Join(names, "\n")+"\n"), 0o666)
}
