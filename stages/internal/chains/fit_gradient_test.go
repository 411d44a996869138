package chains

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/internal/convergence"
)

func TestAFitGoesOnWithTheMethodThatDoesBetter(t *testing.T) {
	type ending struct{ ess, divergent float64 }
	none := math.NaN()
	both := Fit{Automatic: true, Efforts: Efforts{First: 1, Last: 4}, Gradient: &Efforts{Last: 3}}
	for _, c := range []struct {
		fit     Fit
		endings []ending
		// want has a letter for each attempt: g with gradients, and m without.
		want string
	}{
		{both, []ending{{3000, 0.001}}, "g"},
		{both, []ending{{3000, 0.01}, {6000, 0}}, "gg"},
		{both, []ending{{3000, 0.01}, {6000, 0.01}, {90, none}, {500, none}}, "ggmm"},
		{both, []ending{{200, 0}, {800, 0}}, "gg"},
		{both, []ending{{5, 0}, {200, none}, {800, none}}, "gmm"},
		{both, []ending{{30, 0}, {9, none}, {500, 0}}, "gmg"},
		{both, []ending{{300, 0}, {300, 0}, {300, 0}, {300, 0}, {9, none}}, "ggggm"},
		{Fit{Automatic: true, Gradient: &Efforts{Last: 1}}, []ending{{5, 0}, {5, 0}}, "gg"},
	} {
		got, a := "", c.fit.FirstAttempt()
		for i, e := range c.endings {
			got += map[bool]string{true: "g", false: "m"}[a.Gradient]
			p := Posterior{Parameters: 1, Divergent: e.divergent, Marginals: []Marginal{{Result: convergence.Result{Rhat: 1, BulkESS: e.ess, TailESS: e.ess}}}}
			if retries := c.fit.effortsOf(a).retries(a.Effort, 8000, p); retries != (i < len(c.endings)-1) {
				t.Errorf("%v: after %s, retrying is %t", c.endings, got, retries)
			}
			a = c.fit.after(a, p)
		}
		if got != c.want {
			t.Errorf("%v: the attempts are %s, want %s", c.endings, got, c.want)
		}
	}
}
