package report

import (
	"bytes"
	"embed"
	"html/template"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/figures"
)

// PageName is the name of the page in a run's folder.
const PageName = "report.html"

//go:embed templates
var templates embed.FS

// A page is what the template of a run shows.
type page struct {
	*results.Folder
	// Answers are the sentences that the page opens with.
	Answers []answer
	// Sections has the stages with something to show, the one with the answer first.
	Sections []section
	Recipe   recipe
	Graph    picture
	Lengths  []pageTable
	Files    []pageTable
	Seconds  string
}

// A Report is one HTML page that needs no other file, with its figures.
type Report struct {
	html     []byte
	pictures []picture
}

// Draw makes the report of a run. It writes nothing, so it may be abandoned.
func Draw(run *results.Folder) (*Report, error) {
	drawn, err := figures.All(run)
	if err != nil {
		return nil, err
	}
	pictures, err := render(append(drawn, figures.Graph(run.Experiment.Stages)))
	if err != nil {
		return nil, err
	}
	p, err := newPage(run, pictures[:len(drawn)], pictures[len(drawn)])
	if err != nil {
		return nil, err
	}
	html, err := fill("run.html", p)
	return &Report{html, pictures}, err
}

func fill(name string, content any) ([]byte, error) {
	// The templates are parsed here so that other commands do not pay for it.
	layout, err := template.New(name).Funcs(template.FuncMap{"printable": sheet.Printable}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = layout.Execute(&html, content)
	return html.Bytes(), err
}

// Files returns the page, and each figure as SVG and PDF in FigureFolder, by their paths.
func (r *Report) Files() map[string][]byte {
	files := map[string][]byte{PageName: r.html}
	for _, p := range r.pictures {
		path := filepath.Join(FigureFolder, p.File)
		files[path+".svg"], files[path+".pdf"] = p.svg, p.pdf
	}
	return files
}

// Figures counts them.
func (r *Report) Figures() int { return len(r.pictures) }

// WritePage writes the page alone, whole or not at all.
func (r *Report) WritePage(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, r.html, 0o666)
}

func newPage(run *results.Folder, pictures []picture, graph picture) (p page, err error) {
	p = page{Folder: run, Graph: graph, Recipe: recipeOf(run)}
	v := viewer{run: run, rows: pageRows, podiums: map[string]podium{}}
	for _, stage := range slices.Backward(run.Experiment.Stages) {
		s, err := v.section(stage, pictures)
		if err != nil {
			return p, err
		}
		if len(s.Lead)+len(s.Details)+len(s.Pictures) > 0 {
			p.Sections = append(p.Sections, s)
		}
	}
	slices.SortStableFunc(p.Sections, func(a, b section) int { return rankIf(b.opens, 1) - rankIf(a.opens, 1) })
	if p.Answers, err = v.answers(); err != nil {
		return p, err
	}
	seconds := 0.0
	for _, t := range run.Times {
		seconds += t.Seconds
	}
	files, err := rowView(listOfTables(run), nil, pageRows)
	p.Seconds, p.Files, p.Lengths = rounded(seconds, 2), pageTables(files), pageTables(lengths(run))
	return p, err
}
