package stages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/results"
)

// A Selection picks one replicate of a finished run. A name that is left empty fits any.
type Selection struct {
	Stage, Target, Sampler string
	// Case holds some or all of the case's values, as in "d=2,m=1".
	Case      string
	Replicate int
}

// A storedEnsemble is an ensemble of a finished run, with the name of its stage.
type storedEnsemble struct {
	stage string
	results.Ensemble
}

func (s Selection) find(run *results.Folder) (results.Cell, error) {
	var all []storedEnsemble
	for _, stage := range run.Experiment.Stages {
		var ensembles []results.Ensemble
		// Only a stage that runs chains lists failures.
		if run.Has(stage.Name, results.Failures) {
			if err := stage.Decode(&ensembles); err != nil {
				return results.Cell{}, err
			}
		}
		for _, e := range ensembles {
			all = append(all, storedEnsemble{stage.Name, e})
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(e storedEnsemble) bool { return !s.fits(e) })
	// A whole label picks its case, even if it is also a part of other labels.
	if exact := slices.DeleteFunc(slices.Clone(fitting), func(e storedEnsemble) bool { return e.Case != s.Case }); len(exact) > 0 && s.Case != "" {
		fitting = exact
	}
	switch {
	case len(all) == 0:
		return results.Cell{}, fmt.Errorf("the run %s has no sample or anneal stage, so there is nothing to replay", run.Experiment.Name)
	case len(fitting) == 0:
		return results.Cell{}, fmt.Errorf("no cell fits; choose one of the run's:%s", listCells(all))
	case len(fitting) > 1:
		return results.Cell{}, fmt.Errorf("%d cells fit; choose one:%s", len(fitting), listCells(fitting))
	}
	e := fitting[0]
	if last := e.First + e.Replicates - 1; s.Replicate < e.First || s.Replicate > last {
		return results.Cell{}, fmt.Errorf("there is no replicate %d; give one from %d to %d", s.Replicate, e.First, last)
	}
	return e.Cell(e.stage), nil
}

func (s Selection) fits(e storedEnsemble) bool {
	fits := func(wanted, name string) bool { return wanted == "" || wanted == name }
	return fits(s.Stage, e.stage) && fits(s.Target, e.Target) && fits(s.Sampler, e.Name) && (fits(s.Case, e.Case) || s.fitsValues(e.Case))
}

// fitsValues reports whether the label has each of the selection's values, however its number is spelt.
func (s Selection) fitsValues(label string) bool {
	for pair := range strings.SplitSeq(s.Case, ",") {
		name, value, _ := strings.Cut(pair, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			value = expression.Number(x).String()
		}
		if !strings.Contains(","+label+",", ","+name+"="+value+",") {
			return false
		}
	}
	return true
}

// listedCells is how many cells an error lists.
const listedCells = 8

// listCells gives the flags that pick each cell, a line for each.
func listCells(cells []storedEnsemble) string {
	var text strings.Builder
	for _, e := range cells[:min(len(cells), listedCells)] {
		fmt.Fprintf(&text, "\n  --stage %s --target %s", e.stage, e.Target)
		if e.Case != "" {
			fmt.Fprintf(&text, " --case %s", e.Case)
		}
		fmt.Fprintf(&text, " --sampler %s", e.Name)
	}
	if more := len(cells) - listedCells; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}
