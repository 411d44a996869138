package formula

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
)

// fuzzFolder holds someData with a column of labels, and keeps its table from being read again.
func fuzzFolder(t testing.TB, rows int) string {
	_, csv := someData(rows)
	folder := withData(t, strings.Replace(strings.ReplaceAll(csv, "\n", "\nYork,"), "y,", "town,y,", 1))
	kept, err := read(folder, someParameters+"data: d.csv\ndensity: [p]")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runtime.KeepAlive(kept) })
	return folder
}

// runsOrIsRefused wants a placed error, or a density that gives the same bits at any width.
func runsOrIsRefused(t *testing.T, folder, line, derived string, simulated bool) (runs bool) {
	text := fmt.Sprintf("%sdata: d.csv\nderived: {b: %q}\ndensity: [%q]", someParameters, derived, line)
	if simulated {
		text = strings.TrimSuffix(text, "]") + ", 'u ~ gamma(9, s)']\nsimulate: u\ntruth: {v: 1, p: 0.5, s: 8}"
	}
	defer func() {
		if cause := recover(); cause != nil {
			panic(fmt.Sprint(text, "\n", cause))
		}
	}()
	target, err := read(folder, text)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "m.yaml:") {
			t.Fatalf("%s\nthe error has no place: %v", text, err)
		}
		return false
	}
	x := []float64{-1, 0.5, 2, 0.3, 0.8}
	narrow, wide, dst := open(t, target, 0, 1), open(t, target, 0, 9), lanes.NewVec(9, 0)
	_ = wide.Evaluate(dst, lanes.Repeat(x, 9))
	if got := evaluate(narrow, x...); got != dst[0] && !(math.IsNaN(got) && math.IsNaN(dst[0])) {
		t.Fatalf("%s\n%v in one lane, but %v in nine", text, got, dst[0])
	}
	if err := narrow.Derive(lanes.NewMat(len(target.Variables())-len(x), 1), lanes.Repeat(x, 1)); err != nil {
		t.Fatal(err)
	}
	narrow.Explain(lanes.Repeat(x, 1), 0)
	if estimate, err := narrow.Estimate(3, 2); err == nil {
		evaluate(estimate, x...)
	}
	return true
}

func FuzzLine(f *testing.F) {
	for i, w := range append(twins, twin{density: hiddenLine}) {
		f.Add(w.density, "p", i%2 == 0)
	}
	f.Add(`b ~ dirichlet(v^2 + 1)`, `softmax(v)`, false)
	f.Add(`k + 1 ~ categorical([p, 1 - p, 0, 0, 0])`, `kernel_regression(y, x, p) % 2 < group(column("k"))`, true)
	f.Add(`town == "York"`, "concat(softmax(v), diff(y)[g], [p, s][2])", false)
	folder := fuzzFolder(f, 20)
	f.Fuzz(func(t *testing.T, line, derived string, simulated bool) {
		runsOrIsRefused(t, folder, line, derived, simulated)
	})
}

// A grammar writes lines that parse, so that they reach the compiler, as few mutated texts do.
type grammar struct {
	choices         []byte
	functions, laws []string
}

func (g *grammar) choose(n int) (choice int) {
	if len(g.choices) > 0 {
		choice, g.choices = int(g.choices[0])%n, g.choices[1:]
	}
	return choice
}

func (g *grammar) oneOf(words ...string) string { return words[g.choose(len(words))] }

func (g *grammar) several(count int, item func() string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}

func (g *grammar) expression() string {
	switch e := g.expression; g.choose(20) {
	case 11, 12, 13:
		return "(" + e() + " " + g.oneOf("+", "-", "*", "/", "+", "*", "^", "%", "<", "==", "and", "..") + " " + e() + ")"
	case 14, 15:
		name := g.oneOf(g.functions...)
		return name + "(" + g.several(min(functions[name].fewest+g.choose(3), functions[name].most), e) + ")"
	case 16:
		return "[" + g.several(1+g.choose(3), e) + "]"
	case 17:
		return "(" + e() + ")[" + g.oneOf("1", "g", "town", "2:", ":3", "[1, 1]", "k + 1", "1..2", "[1, 1, 1, 1, 1, 1]") + "]"
	case 18:
		return "(" + e() + " ? " + e() + " : " + e() + ")"
	case 19:
		return "log_density(" + e() + ", " + g.law() + ")"
	}
	return g.oneOf("p", "s", "v", "v[g]", "v[1]", "y", "x", "u", "g", "k", "town", "0", "1", "2", "3", "-1", "0.5", "1e300", "inf", "prior", "b",
		"[p, 1 - p]", "softmax(v)", "[[1 - p, p], [p, 1 - p]]", "[y, u]", "[k, g]")
}

func (g *grammar) law() string {
	switch g.choose(12) {
	case 8:
		return "mixture(" + g.oneOf("p", "[0.5, 0.5]", "[u / 2, 1 - u / 2]", "softmax(v)") + ", " + g.several(1+g.choose(2), g.law) + ")"
	case 9:
		return g.oneOf("hmm(", "hmm_from([0, 1], ") + "[[1 - p, p], [0.5, 0.5]], " + g.several(1+g.choose(2), g.law) + ")"
	case 10:
		return "[" + g.several(1+g.choose(2), g.law) + "]"
	}
	return g.oneOf(g.laws...) + "(" + g.several([]int{2, 2, 1, 1, 2, 3}[g.choose(6)], g.expression) + ")"
}

func grownLines(t testing.TB) func(t *testing.T, choices []byte) (runs bool) {
	folder, functions, laws := fuzzFolder(t, 20), slices.Sorted(maps.Keys(functions)), slices.Sorted(maps.Keys(laws))
	return func(t *testing.T, choices []byte) bool {
		g, line, derived := grammar{choices, functions, laws}, "b", "s"
		switch g.choose(4) {
		case 0:
			line = g.expression()
		case 1:
			derived = g.expression()
		default:
			line = g.expression() + " ~ " + g.law()
		}
		return runsOrIsRefused(t, folder, line, derived, g.choose(4) == 3)
	}
}

func FuzzGrownLine(f *testing.F) {
	try := grownLines(f)
	f.Add([]byte("some choices"))
	f.Fuzz(func(t *testing.T, choices []byte) { try(t, choices) })
}

func TestGrownLinesRunOrAreRefused(t *testing.T) {
	const lines = 3000
	try, random, choices, ran := grownLines(t), rand.NewChaCha8([32]byte{}), make([]byte, 40), 0
	for range lines {
		if _, _ = random.Read(choices); try(t, choices) {
			ran++
		}
	}
	if ran < lines/10 {
		t.Errorf("only %d of %d lines ran", ran, lines)
	}
}

// chain defines b1 to bN, each by a format in the one before.
func chain(links int, format string) string {
	text := someParameters + fmt.Sprintf("density: ['b%d[3]']\nlet:\n  b0: p * (1..12)\n", links)
	var lets []byte
	for i := range links {
		lets = fmt.Appendf(lets, "  b%d: %s\n", i+1, fmt.Sprintf(format, fmt.Sprint("b", i)))
	}
	return text + string(lets)
}

func TestChainsOfDefinitionsDoNotExplode(t *testing.T) {
	const links = 60
	// A turn and a swap lead to every order of the entries.
	turn, swap := "[concat(2..12, 1)]", "[concat(2, 1, 3..12)]"
	b := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	for range links {
		turned, swapped := append(slices.Clone(b[1:]), b[0]), append([]float64{b[1], b[0]}, b[2:]...)
		for i := range b {
			b[i] = (turned[i] + swapped[i]) / 2
		}
	}
	if got := evaluate(open(t, build(t, "", chain(links, "(%s"+turn+" + %[1]s"+swap+") / 2")), 0, 1), 0, 0, 0, 0.5, 1); !near(got, b[2]/2, 1e-12) {
		t.Errorf("got %v, want %v", got, b[2]/2)
	}
	if _, err := read("", chain(30, "%s"+strings.Repeat("+p", 2000))); err == nil || !strings.Contains(err.Error(), "limit of 100000 operands") {
		t.Errorf("got %v", err)
	}
}
