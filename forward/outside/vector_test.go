package outside

import (
	"fmt"
	"math"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func normal(y, mean, sd float64) float64 { return distuv.Normal{Mu: mean, Sigma: sd}.LogProb(y) }

// withVector is a formula whose vector g has these settings. Its line about g comes last.
func withVector(settings, line string) string {
	return fmt.Sprintf("kind: formula\nparameters: {a: {}, sd: {}}\nlet: {y: [1, 5, 2]}\noutside:\n  g: {%s}\ndensity:\n  - sd ~ exponential(1)\n  - %s\n", settings, line)
}

const powers = "kind: program, command: [SELF, powers], input: [2 * a, s]"

func TestAFormulaTakesAVectorFromAProgram(t *testing.T) {
	for model, want := range map[string]float64{
		withVector(powers, "y ~ normal(g, sd)"):                                  normal(1, 2, 3) + normal(5, 4, 3) + normal(2, 2.5, 3),
		withVector(powers, "log(y) ~ normal(log(g) + a, sd)"):                    normal(0, math.Log(2)+1, 3) + normal(math.Log(5), math.Log(4)+1, 3) + normal(math.Log(2), math.Log(2.5)+1, 3),
		withVector(powers+", size: 3", "y ~ normal(g[2], sd)"):                   normal(1, 4, 3) + normal(5, 4, 3) + normal(2, 4, 3),
		withVector("kind: program, command: [SELF, first], input: [a + y]", "g"): 2,
		// One program's answer is another's input.
		withVector(powers+", size: 3}\n  h: {kind: program, command: [SELF, first], input: ['g[2] + 1']", "h"): 5,
	} {
		got, err := densities(t, model, []float64{1, 3}, []float64{1, -3}, []float64{math.NaN(), 3})
		wantValues(t, got, err, fmt.Sprintf("[%.10g -Inf -Inf]", want-3))
	}
}

func TestAnAnswerThatIsNotFiniteRejectsThePoint(t *testing.T) {
	for answer, want := range map[string]string{"null": "[-Inf]", "NaN": "[NaN]", "[1, null, 2]": "[-Inf]", "[1, 2, nan]": "[NaN]"} {
		got, err := densities(t, withVector("kind: program, command: [SELF, say, '"+answer+"'], input: a", "y ~ normal(g > 0, sd)"), []float64{1, 3})
		wantValues(t, got, err, want)
	}
}

func TestMistakesInAVector(t *testing.T) {
	for model, want := range map[string]string{
		withVector(powers, "y[:2] ~ normal(g, sd)"):                                    "outside.g.command: ",
		withVector(powers, "y ~ normal(sum(g), sd)") + "  - a ~ normal(g[1], 1)":       "model.yaml:5:6: outside.g: is indexed",
		withVector(powers, "sum(g)"):                                                   "give it `size: 3`",
		withVector(powers, "y ~ normal(a, sd)"):                                        "no line and no derived value uses it",
		withVector(powers+", noisy: true", "y ~ normal(g, sd)") + "derived: {d: g}":    "is noisy",
		withVector("kind: program, command: [SELF, first], input: [a, b]", "g"):        `"b" is no parameter`,
		withVector("kind: program, command: [SELF, first], input: [a, g]", "g"):        "in terms of itself",
		withVector("kind: program, command: [SELF, first], input: [1]", "g"):           "parameters.a: the density does not depend on it",
		withVector("kind: program, command: [SELF, first]", "g"):                       `lacks the key "input"`,
		withVector("kind: program, command: [absent-program], input: a", "g"):          "outside.g.command: cannot run",
		withVector("kind: program, command: [SELF, say, '[1, 2] [3]'], input: a", "g"): "a comma is missing",
		withVector("kind: program, command: [SELF, say, '1, 2, 3'], input: a", "g"):    "its length is 3, not 1",
	} {
		_, err := densities(t, model, []float64{1, 3})
		wantError(t, err, want)
	}
}

// servedVector starts a server whose model takes a, 1 and 2, and gives 4, 5 and 6.
func servedVector(t *testing.T, inspect func(*http.Request, string)) string {
	var url string
	_, err := fmt.Sscanf(serve(t, map[string]string{"OutputSizes": `{"outputSizes": [1, 2]}`, "Evaluate": `{"output": [[4], [5, 6]]}`}, inspect), "kind: umbridge\nurl: %s", &url)
	must(t, err)
	return withVector("kind: umbridge, url: '"+url+"', input: [a, 1, 2]", "y ~ normal(g, sd)")
}

func TestNoPointIsAskedAboutTwice(t *testing.T) {
	var asked atomic.Int32
	target, err := build(t, t.TempDir(), servedVector(t, func(*http.Request, string) { asked.Add(1) })+"derived: {top: max(g) + a}")
	must(t, err)
	opened, err := forward.Open(target, lanes.Replicates{Count: 1})
	must(t, err)
	got := lanes.Vec{0}
	for _, x := range [][]float64{{1, 3}, {2, 3}, {1, 2}} {
		must(t, opened.Density().Evaluate(got, lanes.Repeat(x, 1)))
	}
	wantValues(t, got, nil, fmt.Sprintf("[%.10g]", normal(1, 4, 2)+normal(5, 5, 2)+normal(2, 6, 2)-2))
	err = opened.Derive(got.Fold(1), nil, lanes.Repeat([]float64{2, 3}, 1))
	if wantValues(t, got, err, "[8]"); asked.Load() != 2 {
		t.Errorf("the server was asked %d times about two points", asked.Load())
	}
}

func TestSlowPointsGoSideBySideAndAreJournalled(t *testing.T) {
	// No request is answered until three are open.
	var open sync.WaitGroup
	var asked atomic.Int32
	open.Add(3)
	target, err := build(t, t.TempDir(), servedVector(t, func(*http.Request, string) {
		if asked.Add(1) <= 3 {
			open.Done()
		}
		open.Wait()
		time.Sleep(worthRecording)
	}))
	must(t, err)
	h, points := newHost(t.Context(), 2), [][]float64{{1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}}
	first, err := evaluate(forward.In(h, target), points...)
	must(t, err)
	again, err := evaluate(forward.In(h, target), points...)
	if wantValues(t, again, err, fmt.Sprintf("%.10g", first)); asked.Load() != 5 || h.recorded.Load() != 5 || len(h.idle) != 2 {
		t.Errorf("of 5 points, %d were asked and %d recorded, and %d of 2 jobs came back", asked.Load(), h.recorded.Load(), len(h.idle))
	}
}

func TestOnlyAModelThatIsSlowForEachPointGetsThemSingly(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		four, one time.Duration
		singly    bool
	}{"fast": {4 * ms, ms, false}, "slow": {200 * ms, 50 * ms, true}, "vectorised": {60 * ms, 50 * ms, false}} {
		var p pace
		p.add(4, c.four)
		if p.add(1, c.one); p.singly() != c.singly {
			t.Errorf("a %s model gets its points singly: %v", name, p.singly())
		}
	}
}

func TestDataAreSimulatedFromTheVectorAtTheTruth(t *testing.T) {
	model := "kind: formula\nparameters: {a: {}}\noutside: {g: {kind: program, command: [SELF, powers], input: [a, 7]}}\n" +
		"density: ['y ~ normal(g, 1e-6)']\nsimulate: [y]\nrows: 3\ntruth: {a: 3}\nderived: {data: y}"
	target, err := build(t, t.TempDir(), model)
	must(t, err)
	opened, err := forward.Open(target, lanes.Replicates{Count: 1})
	must(t, err)
	defer opened.Close()
	data := lanes.NewMat(3, 1)
	must(t, opened.Derive(data, nil, lanes.Repeat([]float64{0}, 1)))
	if got := fmt.Sprintf("%.3f", data.Flat()); got != "[3.000 9.000 7.000]" {
		t.Errorf("the data are %s", got)
	}
}
