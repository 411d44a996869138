package gate

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
)

// stageNames gives the candidate's name for each stage of the baseline that it has.
type stageNames map[string]string

// matchStages finds the baseline's stages in the candidate. One whose name is gone
// has become the new stage of the same kind and inputs whose settings differ least.
// A stage without inputs must have kept its settings, or any target would pass for another.
func matchStages(baseline, candidate results.Experiment) stageNames {
	names := stageNames{}
	added := slices.DeleteFunc(slices.Clone(candidate.Stages), func(b results.Stage) bool { return baseline.Stage(b.Name).Name != "" })
	for _, a := range baseline.Stages {
		if candidate.Stage(a.Name).Name != "" {
			names[a.Name] = a.Name
			continue
		}
		distance := func(b results.Stage) int { return len(settingDifferences(a, b, names)) }
		heirs := slices.DeleteFunc(slices.Clone(added), func(b results.Stage) bool {
			sameInputs := slices.EqualFunc(a.From, b.From, func(ours, theirs string) bool { return names[ours] == theirs })
			return b.Kind != a.Kind || !sameInputs || len(a.From) == 0 && distance(b) > 0
		})
		if len(heirs) > 0 {
			names[a.Name] = slices.MinFunc(heirs, func(b, c results.Stage) int { return distance(b) - distance(c) }).Name
			added = slices.DeleteFunc(added, func(b results.Stage) bool { return b.Name == names[a.Name] })
		}
	}
	return names
}

// of returns the candidate's name for a stage, or the baseline's if it has none.
func (n stageNames) of(stage string) string { return cmp.Or(n[stage], stage) }

func (n stageNames) rename(k Key) Key {
	k.Table, k.Target = n.of(k.Table), n.of(k.Target)
	return k
}

// inverse gives the baseline's name for each of the candidate's.
func (n stageNames) inverse() stageNames {
	back := stageNames{}
	for baseline, candidate := range n {
		back[candidate] = baseline
	}
	return back
}

// apply returns the baseline with the candidate's names in its keys.
func (n stageNames) apply(baseline *Run) *Run {
	run := *baseline
	run.Series, run.Reviews = slices.Clone(run.Series), slices.Clone(run.Reviews)
	for i := range run.Series {
		run.Series[i].Key = n.rename(run.Series[i].Key)
	}
	for i := range run.Reviews {
		run.Reviews[i].Key = n.rename(run.Reviews[i].Key)
	}
	return &run
}
