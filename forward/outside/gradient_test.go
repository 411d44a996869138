package outside

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// gradientAt returns the gradient at a point, in the second of two lanes. The first is idle.
func gradientAt(t *testing.T, text string, x []float64) (forward.Target, []float64, error) {
	t.Helper()
	target, err := build(t, t.TempDir(), text)
	if err != nil {
		return nil, nil, err
	}
	if !forward.TraitsOf(target).Gradient {
		t.Fatalf("%s\ntells of no gradient", text)
	}
	opened, err := forward.Open(target, lanes.Replicates{Count: 2})
	must(t, err)
	defer opened.Close()
	points, gradient := lanes.Repeat(lanes.NewVec(len(x), math.NaN()), 2), lanes.NewMat(len(x), 2)
	points.SetColumn(1, x)
	err = opened.Gradient(nil, gradient, points)
	return target, gradient.Column(nil, 1), err
}

// serveProducts serves the model ([a], [b, c]) → ([a·b], [b·c, sin a]), with its gradient.
func serveProducts(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Input         [][]float64
			OutWrt, InWrt *int
			Sens          []float64
		}
		if _ = json.NewDecoder(r.Body).Decode(&body); body.Input == nil {
			fmt.Fprint(w, `{"protocolVersion": 1, "models": ["m"], "support": {"Evaluate": true, "Gradient": true}, "inputSizes": [1, 2], "outputSizes": [1, 2]}`)
			return
		}
		a, b, c, s := body.Input[0][0], body.Input[1][0], body.Input[1][1], slices.Concat(body.Sens, []float64{0, 0})
		var output any = [][]float64{{a * b}, {b * c, math.Sin(a)}}
		if r.URL.Path == "/Gradient" {
			output = [][][]float64{{{s[0] * b}, {s[0] * a, 0}}, {{s[1] * math.Cos(a)}, {s[0] * c, s[0] * b}}}[*body.OutWrt][*body.InWrt]
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"output": output})
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOutsideGradientsAgreeWithDifferences(t *testing.T) {
	const parameters = "parameters: {a: {lower: 0}, b: {size: 2}}\n"
	url := serveProducts(t)
	served := "kind: umbridge\ngradient: true\nurl: " + url + "\n" + parameters
	vector := "{kind: umbridge, gradient: true, size: 3, url: '" + url + "', input: "
	for _, text := range []string{
		"kind: program\ngradient: true\ncommand: [SELF, bowl]\n" + parameters,
		"kind: program\ngradient: true\ncommand: [SELF, bowl]\nprior: a ~ gamma(3, 2)\n" + parameters,
		served + "output: 1",
		served + "output: 2\ndata: [1, 2]\nnoise: [0.5, 2]",
		served + "data: [3, 1, 2]\nnoise: 2\nprior: b ~ normal(a, 2)",
		"kind: formula\n" + parameters + "outside: {u: " + vector + "[a^2, 3, 'b[1] * a']}, v: " + vector + "[u * a]}}\ndensity: ['[1, 2, 3] ~ normal(u + v, exp(b[2]))']",
	} {
		target, got, err := gradientAt(t, text, point)
		must(t, err)
		want := fd.Gradient(nil, func(x []float64) float64 {
			values, err := evaluate(target, x)
			must(t, err)
			return values[0]
		}, point, &fd.Settings{Formula: fd.Central, Step: 1e-6})
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%s\nhas the gradient %v, want %v", text, got, want)
		}
	}
}

func TestAGradientThatIsNotGiven(t *testing.T) {
	const program = "kind: program\ngradient: true\nparameters: {a: {size: 3}}\ncommand: [SELF, first]\n"
	withSupport := map[string]string{"ModelInfo": `{"support": {"Evaluate": true, "Gradient": true}}`, "Gradient": `{"output": [1]}`}
	for text, want := range map[string]string{
		program:                                       "a point has 1 numbers, not 4",
		program + "noisy: true":                       "a noisy model has no gradient",
		serve(t, nil, nil) + "gradient: true":         "gives no gradient",
		serve(t, withSupport, nil) + "gradient: true": "1 numbers for an input of 2",
	} {
		_, _, err := gradientAt(t, text, point)
		wantError(t, err, want)
	}
}
