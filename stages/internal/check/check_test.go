package check

import (
	"math"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// A move is an algorithm and its sampler, which has nothing to learn.
type move func(b *samplers.Block) func()

type started func()

func (m move) Start(b *samplers.Block) (samplers.Sampler, error) { return started(m(b)), nil }
func (s started) Move(*samplers.Block)                           { s() }
func (started) Adapt(*samplers.Block)                            {}

// slice samples the first coordinate by shrinking an interval. With shared, its lanes draw from a
// stream that they step together, and with thrifty, it leaves out the lanes that have their point.
func slice(shared, thrifty bool) move {
	return func(b *samplers.Block) func() {
		const width = 10
		c, masked := b.Chains[0], b.MaskedStreams("slice", 0)
		u, y, atY, height, left, right, searching, idle := b.Mat(2), b.Mat(1), b.Vec(), b.Vec(), b.Vec(), b.Vec(), b.Vec(), b.Vec()
		return func() {
			c.Random.Uniforms(u)
			for lane, x := range c.X.Row(0) {
				height[lane], left[lane] = c.LogDensity[lane]+math.Log(u.Row(0)[lane]), x-width*u.Row(1)[lane]
				right[lane], searching[lane], idle[lane] = left[lane]+width, 1, 0
			}
			for lanes.Count(searching, 1) > 0 {
				if masked.Uniforms(y, searching); shared {
					c.Random.Uniforms(y)
				}
				for lane, share := range y.Row(0) {
					y.Row(0)[lane] = left[lane] + share*(right[lane]-left[lane])
				}
				b.EvaluateUnless(idle, atY, y)
				for lane, v := range y.Row(0) {
					switch {
					case searching[lane] == 0:
					case atY[lane] > height[lane]:
						if c.X.Row(0)[lane], c.LogDensity[lane], searching[lane] = v, atY[lane], 0; thrifty {
							idle[lane] = 1
						}
					case v < c.X.Row(0)[lane]:
						left[lane] = v
					default:
						right[lane] = v
					}
				}
			}
		}
	}
}

// leaning is a random walk whose steps have this mean, and no Hastings term for it.
func leaning(mean float64) move {
	return func(b *samplers.Block) func() {
		c, y := b.Chains[0], b.NewCandidate()
		return func() {
			y.Draw(c)
			lanes.Affine(y.Y.Flat(), y.Z.Flat(), 2, 2*mean)
			lanes.Add(y.Y.Flat(), y.Y.Flat(), c.X.Flat())
			y.Weigh(b, c)
			y.Decide(c)
		}
	}
}

func wantResult(t *testing.T, what string, got Result, failed bool, evidence string) {
	t.Helper()
	if got.Failed != failed || !strings.Contains(got.Evidence, evidence) {
		t.Errorf("%s gave %+v", what, got)
	}
}

func TestInvariance(t *testing.T) {
	for what, c := range map[string]struct {
		algorithm samplers.Algorithm
		failed    bool
		evidence  string
	}{
		"a symmetric walk":           {leaning(0), false, "lie within"},
		"a walk that leans by 1%":    {leaning(0.01), true, "Hastings"},
		"a walk for a narrow target": {&samplers.RWM{Covariance: setting.Isotropic(1e-6)}, false, "lie within"},
		"standing still":             {move(func(*samplers.Block) func() { return func() {} }), true, "hardly move"},
		"a panic":                    {move(func(*samplers.Block) func() { return func() { panic("oh") } }), true, "oh"},
	} {
		wantResult(t, what, Subject{c.algorithm, 1, 1, 1}.Invariance(t.Context()), c.failed, c.evidence)
	}
}

func TestWidth(t *testing.T) {
	width := func(a samplers.Algorithm, budget bool) Result { return Subject{a, 1, 1, 1}.Width(t.Context(), budget) }
	wantResult(t, "a right slice sampler", width(slice(false, true), true), false, "the same bits")
	wantResult(t, "a shared stream", width(slice(true, true), false), true, "MaskedStreams")
	wantResult(t, "charging idle lanes", width(slice(false, false), false), false, "EvaluateUnless")
	wantResult(t, "charging idle lanes under a budget", width(slice(false, false), true), true, "EvaluateUnless")
}
