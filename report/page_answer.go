package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// An answer is a sentence that a page opens with.
type answer struct {
	Text string
	// Bad says that the results cannot be used.
	Bad bool
}

// answers says whether each fit has converged, and who won each race. It needs the podiums of the page's tables.
func (v viewer) answers() (answers []answer, err error) {
	var stages []string
	for _, stage := range v.run.Experiment.Stages {
		var a answer
		if finished.IsFit(v.run, stage.Name) {
			fits, err := finished.Reviews(v.run, stage.Name)
			if err != nil {
				return nil, err
			}
			a = answer{sayWhetherConverged(fits), slices.ContainsFunc(fits, func(f finished.Fit) bool { return !f.Converged() })}
		} else if stage.Kind == results.Aggregate {
			a.Text = v.podiums[stage.Name].winners()
		}
		if a.Text != "" && (a.Bad || !slices.Contains(answers, a)) {
			answers, stages = append(answers, a), append(stages, stage.Name)
		}
	}
	for i := 0; i < len(answers) && len(answers) > 1; i++ {
		answers[i].Text = stages[i] + ": " + answers[i].Text
	}
	return answers, nil
}

// winners counts each sampler's wins in the first metric that has any.
func (p podium) winners() string {
	var metric string
	var wins []finished.Estimate
	contests := 0
	for _, contest := range p.contests {
		won := slices.DeleteFunc(slices.Clone(contest), func(e finished.Estimate) bool { return !p.standings[e.Key].Best && !p.standings[e.Key].Tied })
		if len(won) > 0 && won[0].Quantity.Metric != "evaluations" && (metric == "" || metric == won[0].Quantity.Metric) {
			metric, wins, contests = won[0].Quantity.Metric, append(wins, won...), contests+1
		}
	}
	samplers := grouping.By(wins, finished.SamplerOf)
	firsts := map[string]int{}
	for _, e := range wins {
		firsts[e.Sampler] += rankIf(p.standings[e.Key].Best, 1)
	}
	slices.SortStableFunc(samplers, func(a, b grouping.Group[string, finished.Estimate]) int {
		return cmp.Or(len(b.Items)-len(a.Items), firsts[b.Key]-firsts[a.Key])
	})
	names := make([]string, len(samplers))
	for i, s := range samplers {
		if names[i] = s.Key; contests > 1 {
			names[i] += fmt.Sprintf(" in %d", len(s.Items))
		}
	}
	const mostNamed = 5
	switch contests {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Best or tied with the best in %s (%s is better): %s.", metric, directions[p.better[metric]], someOf(names, mostNamed))
	}
	return fmt.Sprintf("Best or tied with the best in %s (%s is better), of %d comparisons: %s.", metric, directions[p.better[metric]], contests, someOf(names, mostNamed))
}
