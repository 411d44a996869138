package pipeline

import (
	"context"
	"errors"
	"iter"
	"slices"
)

// A Forecast counts the tasks of one group that have the same reason.
type Forecast struct {
	Group  string
	Reason Reason
	Tasks  int
	// Cost is the tasks' estimated seconds on one core.
	Cost float64
}

// Preview tells what Run would do, in order of first appearance. It writes
// nothing. Tasks whose inputs will be computed may yet turn out to be cached.
func Preview(ctx context.Context, cache *Cache, tasks iter.Seq[*Task], options Options) ([]Forecast, error) {
	p := previewer{cache: cache, keyer: newKeyer(options)}
	for task := range tasks {
		if err := errors.Join(context.Cause(ctx), p.visit(task)); err != nil {
			return nil, err
		}
	}
	return p.forecasts, nil
}

type previewer struct {
	cache     *Cache
	keyer     keyer
	forecasts []Forecast
}

func (p *previewer) visit(t *Task) error {
	if t.admitted {
		return nil
	}
	t.admitted = true
	for _, input := range t.inputs {
		if err := p.visit(input.task); err != nil {
			return err
		}
	}
	reason, err := p.judge(t)
	if err != nil {
		return &TaskError{t, err}
	}
	i := slices.IndexFunc(p.forecasts, func(f Forecast) bool { return f.Group == t.Group && f.Reason == reason })
	if i < 0 {
		i, p.forecasts = len(p.forecasts), append(p.forecasts, Forecast{Group: t.Group, Reason: reason})
	}
	p.forecasts[i].Tasks++
	p.forecasts[i].Cost += t.Cost
	return nil
}

// judge returns the task's reason, and settles it if it is cached.
func (p *previewer) judge(t *Task) (Reason, error) {
	if p.keyer.force && p.keyer.round == "" {
		return Forced, nil
	}
	if slices.ContainsFunc(t.inputs, func(input Output) bool { return !input.task.finished }) {
		return NewInputs, nil
	}
	order, err := p.keyer.order(t)
	if err != nil {
		return "", err
	}
	result, reason := p.cache.reuse(order)
	switch {
	case reason == Cached:
		t.key, t.cache = order.Key, p.cache
		t.settle(result.Outputs)
	case reason == New && t.Volatile:
		return Outside, nil
	case reason == New && p.cache.inOtherBuild(order.Key):
		return NewBuild, nil
	}
	return reason, nil
}
