package formula

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// systems holds the states of those in testdata/odes.py, which the parameter k, at 1, leaves as they are.
var systems = map[string]string{
	"predators": "{a: {initial: 30, rate: (0.6 * k - 0.03 * b) * a}, b: {initial: 6 * k, rate: (0.025 * a - 0.75) * b}}",
	"dosed": "{a: {initial: 0, rate: '1000 * (t % 12 >= 5 and t % 12 < 5.1) - 1.5 * k * a'}," +
		" b: {initial: 0, rate: 1.5 * k * a - 0.7 * b + 0.2 * c}, c: {initial: 0, rate: 0.4 * b - 0.2 * c}}",
	"robertson": "{a: {initial: 1, rate: 1e4 * b * c - 0.04 * k * a}, b: {initial: 0, rate: 0.04 * k * a - 1e4 * b * c - 3e7 * b^2}," +
		" c: {initial: 0, rate: 3e7 * b^2}}",
	"oscillator": "{a: {initial: 2, rate: b}, b: {initial: 0, rate: 1000 * k * (1 - a^2) * b - a}}",
}

// trajectory returns a system's target, which derives its states one after another, and SciPy's values of them.
func trajectory(t *testing.T, name string, tolerance float64) (target forward.Target, want []float64) {
	t.Helper()
	text, err := os.ReadFile("testdata/odes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var times []string
	var states [3][]float64
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); fields[0] == name {
			times = append(times, fields[1])
			for i, field := range fields[2:] {
				x, _ := strconv.ParseFloat(field, 64)
				states[i] = append(states[i], x)
			}
		}
	}
	all := "concat(a, b, c)"
	if states[2] == nil {
		all = "concat(a, b)"
	}
	return build(t, "", fmt.Sprintf("parameters: {k: {}}\node: {time: [%s], tolerance: %g, states: %s}\nderived: {all: '%s'}\ndensity: [log(abs(all))]",
		strings.Join(times, ", "), tolerance, systems[name], all)), slices.Concat(states[:]...)
}

// derive returns the derived variables of each point, which are the lanes of one block.
func derive(t testing.TB, target forward.Target, points ...[]float64) (derived [][]float64) {
	t.Helper()
	x, dst := lanes.NewMat(len(points[0]), len(points)), lanes.NewMat(len(target.Variables())-len(points[0]), len(points))
	for lane, point := range points {
		x.SetColumn(lane, point)
	}
	if err := open(t, target, 0, len(points)).Derive(dst, x); err != nil {
		t.Fatal(err)
	}
	for lane := range points {
		derived = append(derived, dst.Column(nil, lane))
	}
	return derived
}

// worstError returns the largest relative error.
func worstError(got, want []float64) (worst float64) {
	for i, x := range want {
		if got[i] != x {
			worst = max(worst, math.Abs(got[i]/x-1))
		}
	}
	return worst
}

func TestTrajectoriesAgreeWithSciPy(t *testing.T) {
	for name := range systems {
		for _, tolerance := range []float64{1e-6, 1e-10} {
			target, want := trajectory(t, name, tolerance)
			got := derive(t, target, []float64{1}, []float64{1.0001})
			// Robertson's states fall from 1 to where the error is held only to 10⁻¹³ of a state's peak.
			agree := func(got, want float64) bool { return math.Abs(got-want) < 100*tolerance*math.Abs(want)+1e-14 }
			if !slices.EqualFunc(got[0], want, agree) {
				t.Errorf("%s at the tolerance %g is %v, want %v", name, tolerance, got[0], want)
			}
			if tolerance < 1e-6 && slices.EqualFunc(got[1], want, agree) {
				t.Errorf("%s passes with a rate that is 0.01%% off", name)
			}
		}
	}
}

func TestALanesStepsDependOnNoOtherLaneAndNoPath(t *testing.T) {
	defer lanes.Use(lanes.Current().String()) //nolint:errcheck // That path exists.
	// Some of these are stiff where others are not, and some fail.
	points := [][]float64{{1}, {1e-4}, {math.NaN()}, {3}, {0}, {1e-3}, {0.5}, {math.Inf(1)}, {0.02}}
	for name := range systems {
		target, _ := trajectory(t, name, 1e-4)
		var alone [][]float64
		for _, point := range points {
			alone = append(alone, derive(t, target, point)...)
		}
		for _, path := range lanes.Paths() {
			_ = lanes.Use(path.String())
			if together := derive(t, target, points...); !slices.EqualFunc(together, alone, sameNumbers) {
				t.Errorf("%s on %v gives %v in a block, but %v alone", name, path, together, alone)
			}
		}
	}
}

const visitsCSV = "who,t,dose,y\nbob,3,50,1\nann,2,100,2\nbob,0,50,3\nann,0.5,100,4\ncy,7,10,5\nann,2,100,6\nann,9,100,7\n"

func TestTrajectoriesAgreeWithClosedForms(t *testing.T) {
	const k = "parameters: {k: {size: 3}}\ndensity: [k ~ std_normal(), sum(got)]\n"
	for name, text := range map[string]string{
		"times in any order": "ode: {time: t, states: {x: {initial: 2, rate: '-k[1] * x'}}}\nderived: {got: x, want: '2 * exp(-k[1] * t)'}",
		"groups":             "ode: {time: t, by: who, states: {x: {initial: dose, rate: '-k[who] * sqrt(dose) / 9 * x'}}}\nderived: {got: x, want: 'dose * exp(-k[who] * sqrt(dose) / 9 * t)'}",
		"starts by group":    "ode: {time: t, by: who, start: -dose / 50, states: {x: {initial: 1, rate: 'k[2] * t'}}}\nderived: {got: x, want: '1 + k[2] * (t^2 - (dose / 50)^2) / 2'}",
		"lets of the states": "let: {flow: 'k[1] * x * wave', wave: 2 + cos(t)}\node: {time: t, states: {x: {initial: 1, rate: -flow}}}\nderived: {got: flow, want: 'k[1] * wave * exp(-k[1] * (2 * t + sin(t)))'}",
		"the whole column t": "ode: {time: t, states: {x: {initial: 1, rate: 'k[1] * t / max(t)'}}}\nderived: {got: x, want: '1 + k[1] * t^2 / 18'}",
		"a size":             "ode: {time: t, states: {x: {size: 3, initial: [1, 2, 3], rate: -k * x}}}\nderived: {got: 'x[who]', want: 'group(who) * exp(-k[who] * t)'}",
		"a size and groups": "ode: {time: t, by: who, states: {x: {size: 2, initial: [dose, 0], rate: 'k[who] * (lag(x) - x)'}}}\n" +
			"derived: {got: 'sum(x)', want: 'dose * (1 + k[who] * t) * exp(-k[who] * t)'}",
		"a long chain from 0": "ode: {time: t, states: {x: {size: 12, initial: 0, rate: 'k[3] * (lag(x, 1, exp(-k[3] * t)) - x)'}}}\n" +
			"derived: {got: 'x[12][4:]', want: '((k[3] * t)^12 * exp(-k[3] * t - lgamma(13)))[4:]'}",
		"a matrix of rates": "ode: {time: t, states: {x: {size: 2, initial: [1, 0], rate: 'matmul([[0, -k[1]], [k[1], 0]], x)'}}}\nderived: {got: 'x[1] + 2', want: 'cos(k[1] * t) + 2'}",
		"tiny units":        "ode: {time: t, states: {x: {initial: 1e-12, rate: '-k[3] * x'}, z: {initial: 1e4, rate: 0}}}\nderived: {got: x, want: '1e-12 * exp(-k[3] * t)'}",
		"short doses":       "let: {at: [2, 4.5, 8]}\node: {time: t, states: {x: {initial: 0, rate: '1e3 * sum(k * (t > at and t <= at + 1e-3))'}}}\nderived: {got: x, want: 'dot([t > 2, t > 4.5, t > 8], k)'}",
		"a short ramp":      "ode: {time: t, states: {x: {initial: 1, rate: 'k[1] * max(0, 1 - 100 * abs(t - 5))'}}}\nderived: {got: x, want: '1 + (t > 5) * k[1] / 100'}",
		"doses each day":    "ode: {time: t, states: {x: {initial: 0, rate: 'k[1] * (t - floor(t) < 0.01)'}}}\nderived: {got: x, want: 'k[1] * ceil(t) / 100'}",
		"a threshold":       "ode: {time: t, states: {x: {initial: 0, rate: 'k[3]'}, z: {initial: 0, rate: x > 1}}}\nderived: {got: z, want: 'max(0, t - 1 / k[3])'}",
		"stiff, with t":     "ode: {time: t, states: {x: {initial: 3, rate: '1e6 * k[1] * (2 + cos(t) - x) - k[2] * sin(t) / 0.7'}}}\nderived: {got: x, want: '2 + cos(t)'}",
	} {
		target, point := build(t, visitsCSV, k+text), []float64{0.3, 0.7, 1.1}
		both := derive(t, target, point)[0]
		if got, want := both[:len(both)/2], both[len(both)/2:]; !(worstError(got, want) < 3e-5) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
		if name == "a threshold" {
			if forward.TraitsOf(target).Gradient {
				t.Error("a jump that moves with the parameters has a gradient")
			}
			continue
		}
		checkGradient(t, name, build(t, visitsCSV, k+strings.Replace(text, "ode: {", "ode: {tolerance: 1e-10, ", 1)), point, 5)
	}
}

func TestGradientsOfStiffAndOscillatingSystems(t *testing.T) {
	for name := range systems {
		target, _ := trajectory(t, name, 1e-11)
		if name != "oscillator" {
			checkGradient(t, name, target, []float64{1.01}, 4)
			continue
		}
		// Its errors of 10⁻⁸ would swamp a short difference, so two long ones are extrapolated.
		d := open(t, target, 0, 1)
		difference := func(h float64) float64 { return (evaluate(d, 1+h) - evaluate(d, 1-h)) / (2 * h) }
		if got, want := gradientAt(d, []float64{1})[0], (4*difference(2e-3)-difference(4e-3))/3; !near(got, want, 2e-5) {
			t.Errorf("%s has the derivative %v, but differences give %v", name, got, want)
		}
	}
}

func TestAFailedSolveIsUndefinedAndExplained(t *testing.T) {
	for name, c := range map[string]struct{ ode, line string }{
		"a pole":              {"states: {x: {initial: 1, rate: k * x^2}}", "x"},
		"hidden by a compare": {"states: {x: {initial: 1, rate: k * x^2}}", "x > 3"},
		"an undefined rate":   {"states: {x: {initial: 1, rate: -k * log(x - 0.9)^2 - k}}", "x"},
		"too many steps":      {"steps: 100, states: {x: {initial: 1, rate: cos(1000 * k * t)}}", "x"},
	} {
		d := open(t, build(t, "", fmt.Sprintf("parameters: {k: {}}\node: {time: [1, 2], %s}\ndensity: ['1 * (%s)']", c.ode, c.line)), 0, 1)
		if failed, solved := evaluate(d, 1), evaluate(d, 1e-3); !math.IsNaN(failed) || math.IsNaN(solved) {
			t.Errorf("%s gives %v, and %v where it can be solved", name, failed, solved)
		}
		if why := d.Explain(lanes.Repeat([]float64{1}, 1), 0); !strings.Contains(why, "`steps`") {
			t.Errorf("%s is explained as: %s", name, why)
		}
	}
}

func TestMistakesInAnODE(t *testing.T) {
	for text, want := range map[string]string{
		"{time: t, states: {x: {initial: 1, rate: -kk * x}}}":                     `m.yaml:4:48: ode.states.x.rate: "kk" is no parameter`,
		"{time: t, states: {x: {initial: 1}}}":                                    "rate",
		"{time: t, states: {x: {initial: 1, rate: 9 * (t == 1) - x}}}":            "only for an instant",
		"{time: t, states: {x: {initial: 1, rate: 9 * (t % 2 == 0)}}}":            "only for an instant",
		"{time: t, states: {}}":                                                   "at least one state",
		"{time: t, start: 1, states: {x: {initial: 1, rate: -x}}}":                "no time may come before the start",
		"{time: t * k, states: {x: {initial: 1, rate: -x}}}":                      "entries",
		"{time: 't * k[1]', states: {x: {initial: 1, rate: -x}}}":                 "depend on no parameter",
		"{time: x, states: {x: {initial: 1, rate: -x}}}":                          "in terms of itself",
		"{time: t, states: {x: {initial: dose, rate: -x}}}":                       "`dose` differs between the rows of one trajectory",
		"{time: t, by: who, states: {x: {initial: 1, rate: -y * x}}}":             "`-y` differs between the rows",
		"{time: t, by: who, states: {x: {initial: 1, rate: -k * x}}}":             "as in k[subject]",
		"{time: [1, 2], by: who, states: {x: {initial: 1, rate: -x}}}":            "a group for each",
		"{time: t, states: {x: {initial: 1 - x, rate: -x}}}":                      "cannot use a state",
		"{time: t, states: {x: {initial: 1, rate: x^2}}}":                         "must stay finite",
		"{time: t, states: {x: {size: 9999, initial: 1, rate: -x}}}":              "from 1 to 2000",
		"{time: t, states: {k: {initial: 1, rate: 1}}}":                           "already a parameter",
		"{time: t, states: {x: {initial: 1, rate: 1}, t: {initial: 0, rate: 1}}}": "has t for the time",
	} {
		_, err := read(withData(t, visitsCSV), "data: d.csv\nparameters: {k: {size: 3}}\ndensity: [k ~ std_normal(), x]\node: "+text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestDataAreSimulatedAlongTheTrueTrajectory(t *testing.T) {
	target := build(t, "", "parameters: {k: {}}\ntruth: {k: 0.5}\nsimulate: [y]\nrows: 5\n"+
		"ode: {time: 1..5, states: {x: {initial: 100, rate: -k * x}}}\ndensity: ['y ~ normal(x, 1e-3)']")
	for row, y := range open(t, target, 0, 1).simulated["y"].Flat() {
		if want := 100 * math.Exp(-0.5*float64(row+1)); math.Abs(y-want) > 0.01 {
			t.Errorf("row %d is %v, want about %v", row+1, y, want)
		}
	}
}

func TestAnODEsMemoryGrowsNoFasterThanItsRowsStatesOrGroups(t *testing.T) {
	bytes := func(times, states, groups int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		target := build(t, "", fmt.Sprintf("parameters: {k: {}}\nlet: {row: 0..%d, g: row %% %d + 1}\ndensity: ['sum(x)']\n"+
			"ode: {time: row / length(row), by: g, states: {x: {size: %d, initial: 1, rate: 'k * sqrt(g) * (lag(x) - x) / 9'}}}", times*groups-1, groups, states))
		if got := evaluate(open(t, target, 0, 1), 1); math.IsNaN(got) {
			t.Errorf("%d times, %d states and %d groups were not solved", times, states, groups)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	usual := bytes(50, 30, 10)
	for name, larger := range map[string]float64{"rows": bytes(500, 30, 10), "states": bytes(50, 300, 10), "groups": bytes(50, 30, 100)} {
		if larger > 12*usual {
			t.Errorf("ten times the %s take %.1f times the memory", name, larger/usual)
		}
	}
}
