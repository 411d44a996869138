package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A specimen is an expression, and its value in each row by plain arithmetic.
type specimen struct {
	text string
	rows []float64
}

func (s specimen) each(format string, f func(row int, x float64) float64, others ...any) specimen {
	out := specimen{text: fmt.Sprintf(format, append([]any{s.text}, others...)...)}
	for row, x := range s.rows {
		out.rows = append(out.rows, f(row, x))
	}
	return out
}

// grow makes a random expression, of the forms that the graph rewrites.
func grow(r *rand.Rand, leaves []specimen, depth int) specimen {
	if depth == 0 || r.IntN(6) == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	a, b := grow(r, leaves, depth-1), grow(r, leaves, depth-1)
	positive := leaves[r.IntN(4)]
	n, total := len(a.rows), 0.0
	for _, x := range a.rows {
		total += x
	}
	forms := []specimen{
		a.each("(%s + %s)", func(i int, x float64) float64 { return x + b.rows[i] }, b.text),
		a.each("(%s - %s)", func(i int, x float64) float64 { return x - b.rows[i] }, b.text),
		a.each("(%s * %s)", func(i int, x float64) float64 { return x * b.rows[i] }, b.text),
		a.each("(%s / (s * %s))", func(i int, x float64) float64 { return x / (leaves[0].rows[i] * positive.rows[i]) }, positive.text),
		a.each("(%s / %s)", func(i int, x float64) float64 { return x / positive.rows[i] }, positive.text),
		a.each("(%s + log(s * %s))", func(i int, x float64) float64 { return x + math.Log(leaves[0].rows[i]*positive.rows[i]) }, positive.text),
		a.each("(%s^2)", func(_ int, x float64) float64 { return x * x }),
		a.each("(-%s)", func(_ int, x float64) float64 { return -x }),
		a.each("weigh(k, %s)", func(i int, x float64) float64 { return leaves[4].rows[i] * x }),
		a.each("max(%s, %s)", func(i int, x float64) float64 { return max(x, b.rows[i]) }, b.text),
		a.each("(%s < -0.01234 ? %s : 2)", func(i int, x float64) float64 { return map[bool]float64{true: b.rows[i], false: 2}[x < -0.01234] }, b.text),
		a.each("mean(%s + 0 * x)", func(int, float64) float64 { return total / float64(n) }),
		a.each("(%s + 0 * x)[5]", func(int, float64) float64 { return a.rows[4] }),
		a.each("(%s + 0 * x)[:3][g]", func(i int, _ float64) float64 { return a.rows[int(leaves[5].rows[i])-1] }),
		a.each("lag(%s + 0 * x)", func(i int, _ float64) float64 { return slices.Concat([]float64{0}, a.rows)[i] }),
	}
	// Sums and products are the likeliest.
	return forms[min(r.IntN(len(forms)), r.IntN(len(forms)))]
}

// someLeaves are the simplest expressions in someData and someParameters.
func someLeaves(data [][]float64, point []float64) []specimen {
	leaf := func(text string, f func(row []float64) float64) specimen {
		s := specimen{text: text}
		for _, row := range data {
			s.rows = append(s.rows, f(row))
		}
		return s
	}
	return []specimen{
		leaf("s", func([]float64) float64 { return point[4] }),
		leaf("u", func(d []float64) float64 { return d[colU] }),
		leaf("exp(v[g])", func(d []float64) float64 { return math.Exp(point[int(d[colGroup])-1]) }),
		leaf("3", func([]float64) float64 { return 3 }),
		leaf("k", func(d []float64) float64 { return d[colCount] }),
		leaf("g", func(d []float64) float64 { return d[colGroup] }),
		leaf("x", func(d []float64) float64 { return d[colX] }),
		leaf("v[1]", func([]float64) float64 { return point[0] }),
		leaf("v[g]", func(d []float64) float64 { return point[int(d[colGroup])-1] }),
		leaf("v[(k > 2) + 1]", func(d []float64) float64 { return point[int(d[colCount])/3] }),
	}
}

func TestSimplifyingKeepsTheValueOfRandomExpressions(t *testing.T) {
	data, csv := someData(45)
	folder, point := withData(t, csv), []float64{-1.1, 0.5, 1.7, 0.3, 0.8}
	leaves := someLeaves(data, point)
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		s := grow(random, leaves, 1+random.IntN(4))
		var sum, squares float64
		for i, x := range s.rows {
			sum, squares = sum+x-data[i][colY], squares+(x-data[i][colY])*(x-data[i][colY])
		}
		target, err := read(folder, fmt.Sprintf("%sdata: d.csv\nlet: {e: %q}\ndensity: [e, e^2]", someParameters, s.text+" - y"))
		if err != nil {
			t.Fatal(err)
		}
		if got := evaluate(open(t, target, 0, 1), point...); !near(got, sum+squares, 1e-10) {
			t.Fatalf("%s: got %v, want %v", s.text, got, sum+squares)
		}
	}
}
