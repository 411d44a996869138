package report

import (
	"html/template"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/sheet"
)

// A recipe is what a reader needs to repeat a run.
type recipe struct {
	// File is the path that the command names, or "" for a built-in.
	File, Text, Command string
	Data                []pageTable
	// Env names the variables whose values are stars.
	Env string
}

// Name is that of the file, without its folder.
func (r recipe) Name() string { return filepath.Base(r.File) }

// Link holds the file.
func (r recipe) Link() template.URL { return dataURL("application/yaml", []byte(r.Text)) }

// recipeOf leaves the folders out of absolute paths: the page is for sending, and they are nobody else's business.
func recipeOf(run *results.Folder) (r recipe) {
	given, origin := run.Experiment.Recipe, run.Experiment.Origin
	reference := given.Reference
	if filepath.IsAbs(reference) {
		reference = "./" + filepath.Base(reference)
	}
	if !strings.HasPrefix(origin.File, setting.BuiltinPrefix) {
		r.File = reference
	}
	data := sheet.Sheet{Title: "The files that it read", Labels: 1, Columns: wordColumns("file", "bytes", "SHA-256")}
	data.Columns[1].Style = sheet.Numbers
	all := strings.Join(append([]string{given.Text}, given.Overrides...), "\n")
	var shortened []string
	for _, file := range run.Data {
		name := strings.TrimPrefix(file.Path, setting.BuiltinPrefix)
		if relative, err := filepath.Rel(origin.Folder, name); err == nil && !strings.Contains(all, name) {
			name = filepath.Join(filepath.Dir(r.File), relative)
		} else if err == nil {
			shortened, name = append(shortened, name, filepath.Base(name)), filepath.Base(name)
		}
		data.Rows = append(data.Rows, cells(name, strconv.FormatInt(file.Size, 10), file.SHA256))
	}
	if len(data.Rows) > 0 {
		r.Data = pageTables([]sheet.Sheet{data})
	}
	shorten := strings.NewReplacer(shortened...).Replace
	r.Text, r.Command = shorten(given.Text), "runner run "+quoted(reference)
	for _, override := range given.Overrides {
		r.Command += " --set " + quoted(shorten(override))
	}
	names, _ := run.Experiment.Env()
	r.Env = strings.Join(names, ", ")
	return r
}

var plainWord = regexp.MustCompile(`^[\w./,:+-][\w./,:+=-]*$`)

// quoted is one word of a shell's command.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// lengths says how long the chains were, since the file may leave that to defaults.
func lengths(run *results.Folder) []sheet.Sheet {
	s := sheet.Sheet{Title: "The chains that it ran", Labels: 1, Columns: wordColumns("stage", "samplers", "replicates", "chains", "length", "burn-in")}
	for _, stage := range run.Experiment.Stages {
		var all []results.Length
		if stage.Kind != results.Sample || stage.Decode(&all) != nil {
			continue
		}
		for _, same := range grouping.By(slices.DeleteFunc(all, func(l results.Length) bool { return l.Checkpoints == nil }), spellLength) {
			names := grouping.Distinct(same.Items, func(l results.Length) string { return l.Name })
			s.Rows = append(s.Rows, cells(append([]string{stage.Name, someOf(names, 12)}, same.Key[:]...)...))
		}
	}
	if len(s.Rows) > leadRows {
		s.Rows, s.Notes = s.Rows[:leadRows], []string{"There are more; " + results.ManifestName + " has them all."}
	}
	return slices.DeleteFunc([]sheet.Sheet{s}, func(s sheet.Sheet) bool { return s.Rows == nil })
}

func spellLength(l results.Length) [4]string {
	length, burnIn := strconv.Itoa(l.Checkpoints[len(l.Checkpoints)-1])+" iterations", strconv.Itoa(l.BurnIn)
	if l.Budget {
		length = strings.Replace(length, "iterations", "evaluations", 1)
	}
	if l.Fit.Automatic {
		length += ", of as many steps as it took"
	}
	return [4]string{strconv.Itoa(l.Replicates), strconv.Itoa(len(l.Starts)), length, burnIn}
}
