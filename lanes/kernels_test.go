package lanes_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/lanes"
)

// A pair is a generated kernel and the function that it was compiled from.
type pair struct {
	name, parameters string
	kernel, original any
	// group is the number of lanes that step together.
	group    int
	versions []sizes
}

// sizes gives some of a kernel's parameters a value or a length.
type sizes map[string]int

// guard surrounds every argument, and must still be there afterwards.
const guard, guardLength = 12345.678, 40

// An operand is one argument of a kernel, for all lanes.
type operand struct {
	as     reflect.Type
	rows   int
	number int
	memory []float64
	// indexes belong to a []int. They lie within every Mat.
	indexes []int
}

func (o *operand) perLane() bool {
	return o.as == reflect.TypeFor[lanes.Vec]() || o.as == reflect.TypeFor[*lanes.Mat]()
}

func (o *operand) data() []float64 { return o.memory[guardLength : len(o.memory)-guardLength] }

func (o *operand) mat(width int) *lanes.Mat { return lanes.Vec(o.data()).Fold(width) }

func (o *operand) fill(width int, draw func() float64) {
	if !o.perLane() {
		width = 1
	}
	o.memory = slices.Repeat([]float64{guard}, o.rows*width+2*guardLength)
	for i := range o.data() {
		o.data()[i] = draw()
	}
}

func (o *operand) forKernel(width int) reflect.Value {
	if o.indexes != nil {
		return reflect.ValueOf(o.indexes)
	}
	switch o.as.Kind() {
	case reflect.Int:
		return reflect.ValueOf(o.number)
	case reflect.Float64:
		return reflect.ValueOf(o.data()[0])
	case reflect.Pointer:
		return reflect.ValueOf(o.mat(width))
	default:
		return reflect.ValueOf(o.data()).Convert(o.as)
	}
}

// runOriginal runs the description on one lane, and returns why it panicked, if it did.
func runOriginal(d pair, operands []*operand, lane, width int) (columns [][]float64, panicked any) {
	defer func() { panicked = recover() }()
	f := reflect.ValueOf(d.original)
	var args []reflect.Value
	for i, o := range operands {
		column := o.data()
		if o.perLane() {
			column = slices.Clip(o.mat(width).Column(make([]float64, 0, o.rows+1), lane))
		}
		columns = append(columns, column)
		switch f.Type().In(i).Kind() {
		case reflect.Int:
			args = append(args, reflect.ValueOf(o.number))
		case reflect.Float64:
			args = append(args, reflect.ValueOf(column[0]))
		case reflect.Pointer:
			args = append(args, reflect.ValueOf(&column[0]))
		default:
			if o.indexes != nil {
				args = append(args, reflect.ValueOf(o.indexes))
			} else {
				args = append(args, reflect.ValueOf(slices.Clip(column)))
			}
		}
	}
	f.Call(args)
	for i, o := range operands {
		if o.perLane() {
			o.mat(width).SetColumn(lane, columns[i])
		}
	}
	return columns, nil
}

// largestSize is the largest that is drawn at random.
const largestSize = 10

// shapes draws the sizes that are not fixed at random, and lets the description's needs correct them.
// It returns nil if the sizes make no sense to the kernel.
func shapes(d pair, fixed sizes, random *rand.Rand) []*operand {
	description.Exchange = func(x float64, _ int) float64 { return x }
	var operands []*operand
	for as := range reflect.TypeOf(d.kernel).Ins() {
		o := &operand{as: as, rows: 1, number: random.IntN(largestSize + 1)}
		if as == reflect.TypeFor[*lanes.Mat]() || as == reflect.TypeFor[[]float64]() {
			o.rows = 1 + random.IntN(largestSize)
		}
		if size, ok := fixed[strings.Fields(d.parameters)[len(operands)]]; ok {
			o.rows, o.number = size, size
		}
		operands = append(operands, o)
	}
	for range 2 * len(operands) {
		for _, o := range operands {
			o.fill(1, random.Float64)
		}
		drawIndexes(operands, random)
		columns, panicked := runOriginal(d, operands, 0, 1)
		wrong, ok := panicked.(description.Misshapen)
		if panicked == nil {
			return operands
		} else if !ok || wrong.Need < 1 {
			return nil
		}
		i := slices.IndexFunc(columns, func(c []float64) bool { return unsafe.SliceData(c) == unsafe.SliceData(wrong.Slice) })
		operands[i].rows = wrong.Need
	}
	return nil
}

func drawIndexes(operands []*operand, random *rand.Rand) {
	rows := largestSize
	for _, o := range operands {
		if o.as == reflect.TypeFor[*lanes.Mat]() {
			rows = min(rows, o.rows)
		}
	}
	for _, o := range operands {
		if o.as == reflect.TypeFor[[]int]() {
			o.indexes = make([]int, 1+o.number)
			for i := range o.indexes {
				o.indexes[i] = random.IntN(rows)
			}
		}
	}
}

// inputs are ways to fill the arguments. Small whole numbers reach the branches
// that compare regions; a kernel that hints with `some` needs sane numbers around it.
func inputs(random *rand.Rand) []func() float64 {
	edges := []float64{0, math.Copysign(0, -1), 1, 2, -1, 0.5, 1e-310, 1e-300, 1e300, -750, 709.7, 710, math.Inf(1), math.Inf(-1), math.NaN()}
	return []func() float64{
		random.Float64,
		func() float64 { return []float64{0, 1, 2, 3 * random.Float64()}[random.IntN(4)] },
		func() float64 { return 5 * random.NormFloat64() },
		func() float64 { return edges[random.IntN(len(edges))] },
	}
}

// sane lists the kernels whose weights must be finite and not negative, and so
// take only the first two inputs.
var sane = []string{"RankOneUpdate"}

//go:noinline
func productPlus(x, y, z float64) float64 { return x*y + z }

// compilerFuses tells whether the descriptions, compiled by Go itself, round differently.
// The portable path, which is held to them on other processors, then stands in.
var compilerFuses = productPlus(1+0x1p-30, 1-0x1p-30, -1) != 0

func TestEveryPathGivesTheDescriptionsBits(t *testing.T) {
	lanes.OnEveryPath(t, func(t *testing.T) {
		for _, d := range described {
			// The widths reach every mix of interleaved vectors, single vectors and single lanes.
			check(t, d, nil, 1, 3, 4, 8, 13, 16, 31, 32, 63, 64)
			for _, version := range d.versions {
				check(t, d, version, 1, 17)
			}
		}
	})
}

// check compares a kernel with its description at each width, on each kind of input.
func check(t *testing.T, d pair, fixed sizes, widths ...int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	draws := inputs(random)
	if slices.Contains(sane, d.name) {
		draws = draws[:2]
	}
	for tried, ran := 0, 0; ran < len(widths)*len(draws); tried++ {
		if tried > 100_000 {
			t.Fatalf("%s %v: found no shapes that it takes", d.name, fixed)
		}
		if operands := shapes(d, fixed, random); operands != nil {
			compared, err := compare(d, operands, widths[ran%len(widths)], draws[ran/len(widths)])
			if err != nil {
				t.Errorf("%s %v: %v", d.name, fixed, err)
				return
			} else if compared {
				ran++
			}
		}
	}
}

func clone(operands []*operand) (twins []*operand) {
	for _, o := range operands {
		twin := *o
		twin.memory = slices.Clone(o.memory)
		twins = append(twins, &twin)
	}
	return twins
}

// runKernel runs the kernel on a path, and returns what becomes of the operands.
func runKernel(d pair, operands []*operand, width int, path lanes.Path) []*operand {
	defer lanes.Take(lanes.Current())
	lanes.Take(path)
	operands = clone(operands)
	var args []reflect.Value
	for _, o := range operands {
		args = append(args, o.forKernel(width))
	}
	reflect.ValueOf(d.kernel).Call(args)
	return operands
}

func compare(d pair, operands []*operand, width int, draw func() float64) (compared bool, err error) {
	width = (width + d.group - 1) / d.group * d.group
	for _, o := range operands {
		o.fill(width, draw)
	}
	want := clone(operands)
	for first := 0; first < width; first += d.group {
		if !runGroup(d, want, first, width) {
			return false, nil
		}
	}
	if compilerFuses {
		want = runKernel(d, operands, width, lanes.Portable)
	}
	got := runKernel(d, operands, width, lanes.Current())
	for i, name := range strings.Fields(d.parameters) {
		if name == "scratch" {
			copy(got[i].data(), want[i].data())
		}
		for j, x := range want[i].memory {
			if y := got[i].memory[j]; !lanes.SameBits(x, y) {
				return true, fmt.Errorf("width %d, %s[%d]: got %v, want %v", width, name, j-guardLength, y, x)
			}
		}
	}
	return true, nil
}

func TestKernelsRefuseWrongShapes(t *testing.T) {
	for name, call := range map[string]func(){
		"width": func() { lanes.Add(lanes.NewVec(8, 0), lanes.NewVec(8, 0), lanes.NewVec(7, 0)) },
		"rows":  func() { kernel.LogConstants(lanes.NewMat(2, 8), lanes.NewNormals(1, 3, 8).Mat, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("the kernel ran")
				}
			}()
			call()
		})
	}
}
