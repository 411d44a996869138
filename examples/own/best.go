package main

import (
	"context"
	"fmt"

	"github.com/roadrunner/roadrunner/stages"
)

// Best is a kind of stage that finds, in an aggregate's table, the sampler with the least mean of a metric.
type Best struct {
	stages.Inputs
	Metric string `json:"metric" required:"true" help:"The metric to go by."`
}

// Run implements stages.Kind.
func (b *Best) Run(_ context.Context, inputs []stages.Table) (stages.Table, error) {
	summary, best := inputs[0], -1
	means := summary.Column("mean").Floats
	for row, metric := range summary.Column("metric").Texts {
		if metric == b.Metric && (best < 0 || means[row] < means[best]) {
			best = row
		}
	}
	if best < 0 {
		return nil, fmt.Errorf("%s has no metric %s", b.From[0], b.Metric)
	}
	return stages.Table{
		{Name: "sampler", Texts: []string{summary.Column("sampler").Texts[best]}},
		{Name: "mean", Floats: []float64{means[best]}},
	}, nil
}
