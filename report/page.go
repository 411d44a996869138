package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"path/filepath"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/figures"
)

// PageName is the name of the page in a run's folder.
const PageName = "report.html"

// The most rows of one table on the page, and about the most characters across it.
const pageRows, pageWidth = 500, 120

//go:embed page.html
var pageTemplate string

// A page is what the template shows.
type page struct {
	*results.Folder
	// Sections has the stages with something to show, the furthest downstream first.
	Sections []section
	Graph    picture
	Settings []section
	Files    []sheet.Sheet
	Seconds  string
}

// A section is about one stage.
type section struct {
	results.Stage
	// Lead comes before the pictures and Sheets after them; Details are folded away.
	Lead, Sheets, Details []sheet.Sheet
	Pictures              []picture
}

// A Report is a run as one HTML page that needs no other file, with its figures.
type Report struct {
	run      *results.Folder
	html     []byte
	pictures []picture
}

// Draw makes the report of the run in dir. It writes nothing, so it may be abandoned.
func Draw(dir string) (*Report, error) {
	run, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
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
	// The template is parsed here so that other commands do not pay for it.
	layout, err := template.New(PageName).Funcs(template.FuncMap{"printable": sheet.Printable}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	if err := layout.Execute(&html, p); err != nil {
		return nil, err
	}
	return &Report{run, html.Bytes(), pictures}, nil
}

// Save writes the page into the run's folder, and each figure into FigureFolder
// as SVG and PDF. It returns how many figures there are.
func (r *Report) Save() (int, error) {
	files := map[string][]byte{PageName: r.html}
	for _, p := range r.pictures {
		path := filepath.Join(FigureFolder, p.File)
		files[path+".svg"], files[path+".pdf"] = p.svg, p.pdf
	}
	return len(r.pictures), r.run.Derive(files)
}

func newPage(run *results.Folder, pictures []picture, graph picture) (p page, err error) {
	p = page{Folder: run, Graph: graph}
	for _, stage := range run.Experiment.Stages {
		s, err := newSection(run, stage, pictures)
		if err != nil {
			return p, err
		}
		if len(s.Lead)+len(s.Sheets)+len(s.Details)+len(s.Pictures) > 0 {
			p.Sections = slices.Insert(p.Sections, 0, s)
		}
		settings, err := settingsView(stage, pageRows)
		if err != nil {
			return p, err
		}
		p.Settings = append(p.Settings, section{Stage: stage, Details: settings})
	}
	seconds := 0.0
	for _, t := range run.Times {
		seconds += t.Seconds
	}
	p.Seconds = rounded(seconds, 2)
	p.Files, err = rowView(listOfTables(run), nil, pageRows)
	return p, err
}

func newSection(run *results.Folder, stage results.Stage, pictures []picture) (section, error) {
	// leadRows is how many rows may stand between a heading and its first figure.
	const leadRows = 32
	s := section{Stage: stage, Pictures: slices.DeleteFunc(slices.Clone(pictures), func(p picture) bool { return p.Stage != stage.Name })}
	for _, t := range run.Tables {
		summary := t.IsMainOf(results.Aggregate) || t.IsMainOf(results.Compare)
		if t.Stage != stage.Name || t.Rows() == 0 || !summary && !isBrief(t) {
			continue
		}
		sheets, err := viewer{run: run, rows: pageRows}.view(tableSource(run, t))
		if err != nil {
			return s, err
		}
		// A ranking sums up the other sheets, so it leads.
		if last := len(sheets) - 1; last > 0 && sheets[last].Title == t.Name+rankingTitle {
			s.Lead, sheets = sheets[last:], sheets[:last:last]
		}
		rows := 0
		for _, each := range sheets {
			rows += len(each.Rows)
		}
		switch {
		case !summary:
			s.Details = append(s.Details, sheets...)
		case rows <= leadRows:
			s.Lead = append(s.Lead, sheet.Fold(sheets, pageWidth)...)
		default:
			s.Sheets = sheet.Fold(sheets, pageWidth)
		}
	}
	return s, nil
}

// isBrief reports whether a table is worth reading row by row: it is short, and not one of draws or their metrics.
func isBrief(t results.Table) bool {
	raw := []string{results.Ranks, results.Draws, results.Adaptation, results.Marginals, results.Exact, results.Regions}
	return t.Kind != results.Metrics && t.Rows() <= pageRows && !slices.Contains(raw, t.Output())
}
