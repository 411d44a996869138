package chains

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/drawsfile"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A Measure is a metric, of one variable if it is per variable.
type Measure struct {
	Metric   string `json:"metric"`
	Variable int    `json:"variable"`
	// Reference, if set, holds the draws that the metric compares with, in place of the true marginal.
	Reference *drawsfile.Source `json:"reference,omitempty"`
}

// Compare orders the measures of one target.
func (m Measure) Compare(other Measure) int {
	if order := cmp.Or(cmp.Compare(m.Metric, other.Metric), cmp.Compare(m.Variable, other.Variable)); order != 0 {
		return order
	}
	return cmp.Compare(m.referenceKey().source, other.referenceKey().source)
}

// isLive reports whether a recorder takes the measure.
func (m Measure) isLive() bool {
	metric, _ := metrics.Lookup(m.Metric)
	return metric.FromStates != nil
}

// A referenceKey tells apart the distributions that the measures of one target compare with.
type referenceKey struct {
	variable int
	source   string
}

func (m Measure) referenceKey() referenceKey {
	if m.Reference == nil {
		return referenceKey{variable: m.Variable}
	}
	return referenceKey{m.Variable, fmt.Sprint(m.Reference.File, m.Reference.Read)}
}

// distribution returns what the measure compares draws with.
func (m Measure) distribution(target forward.Target) (*metrics.Distribution, error) {
	if m.Reference == nil {
		return metrics.TrueMarginal(target.(forward.Cumulative), m.Variable), nil
	}
	file, err := m.Reference.Open(target.Variables())
	if err != nil {
		return nil, err
	}
	draws, _, err := file.Numbers(target.Variables()[m.Variable])
	return metrics.Empirical(draws), err
}

// Taking marks a task that takes the measures as reading their files, and returns it.
func Taking(measures []Measure, task *pipeline.Task) *pipeline.Task {
	var files []setting.File
	for _, m := range measures {
		if m.Reference != nil && !slices.Contains(files, m.Reference.File) {
			files = append(files, m.Reference.File)
		}
	}
	task.Files = slices.Concat(task.Files, files)
	return task
}
