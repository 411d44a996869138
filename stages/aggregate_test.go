package stages

import (
	"math"
	"testing"
)

func TestSamplersThatEndApartDifferAtTheirEnds(t *testing.T) {
	r := runStages(t, `
targets: {model: {kind: normal, dimension: 1}}
long: {kind: sample, from: targets, samplers: [am], tuning: {covariance: 4}, replicates: 5, iterations: 200}
short: {kind: sample, from: targets, samplers: [rwm], tuning: {covariance: 4}, replicates: 5, iterations: 100, checkpoints: 2}
metrics: {from: [long, short], measure: [squared_error]}
aggregate: {from: metrics, baseline: am}`)
	averages := r.rows("aggregate")
	means := averages.numbers("mean")
	near(t, "the differences", averages.numbers("difference"), 0, math.NaN(), means[2]-means[0])
}

func TestInfinitiesHaveNoDifference(t *testing.T) {
	inf := math.Inf(1)
	near(t, "the difference", []float64{pairedDifference([]float64{1, inf}, []float64{1, inf}).Mean}, math.NaN())
}
