package outside

import (
	"context"
	"io"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A batch is the points of one step. Those of a noisy model have a seed each.
type batch struct {
	Points []coordinates `json:"points"`
	Seeds  []int32       `json:"seeds"`
}

// An evaluator is one block's way to a model.
type evaluator interface {
	io.Closer
	// evaluate returns the log density of each point.
	evaluate(ctx context.Context, b batch) ([]float64, error)
}

type target struct {
	forward.Outline
	connect func() evaluator
	// key is the setting that says where the model is.
	key   string
	prior forward.Target
	noisy bool
	ctx   context.Context
}

func (t target) Traits() forward.Traits {
	return forward.Traits{Seconds: t.Outline.Traits().Seconds, Outside: true, Noisy: t.noisy}
}

func (t target) Within(ctx context.Context) forward.Target {
	t.ctx = ctx
	return t
}

func (t target) Open(replicates lanes.Replicates) (_ forward.Density, err error) {
	d := &density{target: t, evaluator: t.connect(), points: make([][]float64, replicates.Count), uniform: lanes.NewMat(1, 1)}
	d.logPrior = forward.DensityFunc(func(dst lanes.Vec, _ *lanes.Mat) { clear(dst) })
	if t.prior != nil {
		d.logPrior, err = t.prior.Open(replicates)
	}
	for lane := 0; t.noisy && lane < replicates.Count; lane++ {
		d.noise = append(d.noise, replicates.OfChains().Lane(lane).Streams("noise", 0))
	}
	return d, err
}

type density struct {
	target
	evaluator
	logPrior forward.Density
	points   [][]float64
	// noise has a stream for each lane, which moves on only when that lane asks.
	noise   []*lanes.Streams
	uniform *lanes.Mat
}

func (d *density) Code(c *state.Coder) {
	for _, noise := range d.noise {
		c.Values(noise)
	}
}

// Evaluate asks only about the points that the bounds and the prior allow.
func (d *density) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	if err := d.logPrior.Evaluate(dst, x); err != nil {
		return err
	}
	var b batch
	var asking []int
	for lane := range dst {
		if d.points[lane] = x.Column(d.points[lane][:0], lane); !forward.Finite(d.points[lane]) {
			dst[lane] = math.Inf(-1)
		}
		if dst[lane] > math.Inf(-1) {
			asking, b.Points = append(asking, lane), append(b.Points, d.points[lane])
			if d.noisy {
				b.Seeds = append(b.Seeds, d.seed(lane))
			}
		}
	}
	if len(asking) == 0 {
		return nil
	}
	values, err := d.evaluate(d.ctx, b)
	if err != nil {
		return &forward.Fault{Err: setting.At(d.key, err)}
	}
	for i, lane := range asking {
		dst[lane] += values[i]
	}
	return nil
}

// seed lies from 1 to 2³¹-1, which the generators of R, NumPy, MATLAB and C all take.
func (d *density) seed(lane int) int32 {
	d.noise[lane].Uniforms(d.uniform)
	return 1 + int32(d.uniform.Flat()[0]*(math.MaxInt32-1))
}
