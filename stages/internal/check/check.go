// Package check tests a sampler of which nothing is known: whether its moves leave a
// target invariant, and whether a replicate comes out the same in any block.
package check

import (
	"context"
	"errors"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// A Subject is a sampler as an experiment runs it.
type Subject struct {
	Algorithm         samplers.Algorithm
	Dimension, Chains int
	Seed              uint64
}

// A Result is that of one test.
type Result struct {
	Failed bool
	// Evidence says what was seen and, after a failure, what to do.
	Evidence string
}

// A sampler is tested in fewDimensions if its own are more, unless its settings rule that out.
const fewDimensions = 5

// Reduced returns the subject in as few dimensions as it will be tested in.
func (s Subject) Reduced() Subject {
	fewer := s
	fewer.Dimension = min(s.Dimension, fewDimensions)
	if guarded(func() (Result, error) { return Result{}, fewer.dryRun() }).Failed {
		return s
	}
	return fewer
}

func (s Subject) dryRun() error {
	_, err := s.start(s.lopsided(1), lanes.Replicates{Count: 1})
	return err
}

// guarded makes a failure of a test's error or panic.
func guarded(test func() (Result, error)) (r Result) {
	defer func() {
		if cause := recover(); cause != nil {
			r = Result{true, panics.Error(cause).Error()}
		}
	}()
	r, err := test()
	if err != nil {
		return Result{true, err.Error()}
	}
	return r
}

// lopsided returns the target of the tests, with its lengths times scale. In its first two coordinates, two components
// of very different sizes overlap. So it is skewed, its scale varies, and yet any sampler can cross it.
func (s Subject) lopsided(scale float64) forward.Target {
	component := func(weight float64, mean [2]float64, covariance [2][2]float64) forward.Component {
		centre, rows := make([]float64, s.Dimension), make([][]float64, s.Dimension)
		for i := range rows {
			rows[i] = make([]float64, s.Dimension)
			rows[i][i] = scale * scale
			for j := 0; i < 2 && j < min(2, s.Dimension); j++ {
				centre[i], rows[i][j] = scale*mean[i], scale*scale*covariance[i][j]
			}
		}
		return forward.Component{Weight: weight, Shape: forward.Shape{Mean: setting.List(centre...), Covariance: setting.Covariance{Rows: rows}}}
	}
	target, err := (&forward.NormalMixture{Dimension: s.Dimension, Components: []forward.Component{
		component(0.4, [2]float64{-0.7, 0}, [2][2]float64{{0.25, 0.1}, {0.1, 0.35}}),
		component(0.6, [2]float64{0.7, 0.4}, [2][2]float64{{2.5, -0.6}, {-0.6, 2}}),
	}}).Target()
	if err != nil {
		panic(err)
	}
	return target
}

// A sampler searches with so many evaluations for each coordinate, and adapts for so many iterations, half of them as its burn-in.
const searchEvaluations, adapting = 100, 600

// start puts each chain at an exact draw, and makes the sampler's search.
func (s Subject) start(target forward.Target, replicates lanes.Replicates) (*samplers.Run, error) {
	replicates.Seed = s.Seed
	b, err := samplers.NewBlock(target, replicates, slices.Repeat([][]float64{make([]float64, s.Dimension)}, s.Chains))
	if err != nil {
		return nil, err
	}
	for i, c := range b.Chains {
		target.(forward.Exact).Draw(c.X, b.Streams("exact", i))
		b.Evaluate(c.LogDensity, c.X)
	}
	b.BurnIn = adapting / 2
	run, err := samplers.Start(s.Algorithm, b)
	if err != nil {
		return nil, err
	}
	return run, run.Search(searchEvaluations*s.Dimension, nil)
}

// repeat makes so many steps, unless one fails or the context ends.
func repeat(ctx context.Context, steps int, step func() error) (err error) {
	for i := 0; i < steps && err == nil; i++ {
		err = errors.Join(step(), ctx.Err())
	}
	return err
}
