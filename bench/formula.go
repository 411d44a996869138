package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
)

// A density is written twice: as a formula, and as the plain Go loop of someone
// who hoists what does not change from row to row.
type density struct {
	label string
	// model is the settings of the formula, whose paths start from the bench's folder.
	model string
	loop  func(x []float64) float64
	point []float64
}

// compare holds the ratio of the two times to a target.
func (d density) compare(b *bench, replicates int, target float64) error {
	plain, ours, err := d.time(b, replicates)
	if err == nil {
		fmt.Printf("  %-*s %8.0f ns as a loop %8.0f ns as a formula\n", labelWidth, fmt.Sprintf("%s, %d at a time", d.label, replicates), plain, ours)
		atLeast("  loop's time / formula's", plain/ours, target)
	}
	return err
}

// survey prints the loop's time, and the formula's speed-up in blocks of each width.
func (d density) survey(b *bench, widths ...int) error {
	var plain float64
	var speedUps []byte
	for _, width := range widths {
		loop, ours, err := d.time(b, width)
		if err != nil {
			return err
		}
		plain, speedUps = loop, fmt.Appendf(speedUps, " %7.2fx at %d", loop/ours, width)
	}
	fmt.Printf("  %-*s %8.0f ns as a loop%s\n", labelWidth, d.label, plain, speedUps)
	return nil
}

// time returns the nanoseconds that the loop and the formula take for one replicate, in this process.
func (d density) time(b *bench, replicates int) (plain, ours float64, err error) {
	evaluate, err := d.compile(b, replicates)
	if err != nil {
		return 0, 0, err
	}
	if ours, plain := evaluate(), d.loop(d.point); !(math.Abs(ours-plain) < 1e-9*math.Abs(plain)) {
		return 0, 0, fmt.Errorf("%s: the formula gives %v, but the loop %v", d.label, ours, plain)
	}
	var loops, formulas []float64
	for range 3 * b.repeats {
		loops = append(loops, nanoseconds(func() float64 { return d.loop(d.point) }))
		formulas = append(formulas, nanoseconds(evaluate)/float64(replicates))
	}
	return stats.Sort(loops).Quantile(0.5), stats.Sort(formulas).Quantile(0.5), nil
}

func (d density) compile(b *bench, replicates int) (evaluate func() float64, err error) {
	node, err := config.Parse(config.Source{Name: d.label, Folder: b.folder + "/", Text: d.model})
	if err != nil {
		return nil, err
	}
	var model formula.Model
	if err := node.Decode(&model, nil); err != nil {
		return nil, err
	}
	target, err := model.Target()
	if err != nil {
		return nil, err
	}
	opened, err := target.Open(lanes.Replicates{Count: replicates})
	dst, x := lanes.NewVec(replicates, 0), lanes.Repeat(d.point, replicates)
	return func() float64 {
		if opened.Evaluate(dst, x) != nil {
			return math.NaN()
		}
		return dst[0]
	}, err
}

// nanoseconds times a call, in a batch long enough for the clock.
func nanoseconds(call func() float64) float64 {
	for calls := 1; ; calls *= 2 {
		start := time.Now()
		for range calls {
			call()
		}
		if took := time.Since(start); took > 2*time.Millisecond {
			return float64(took.Nanoseconds()) / float64(calls)
		}
	}
}

const groups = 8

// A row has two covariates, a response as a number, a yes or no and a count, and two groups from 0.
type row struct {
	x1, x2, y, z, k float64
	g, h            int
}

// simulateRows also writes the rows to rows.csv.
func simulateRows(b *bench, count int) (rows []row, err error) {
	random := rand.New(rand.NewPCG(1, 2))
	csv := []byte("x1,x2,y,z,k,g,h\n")
	for i := range count {
		r := row{x1: random.NormFloat64(), x2: random.NormFloat64(), k: float64(i % 5), g: random.IntN(groups), h: i % 4}
		if r.y = 1 + 2*r.x1 - r.x2 + random.NormFloat64(); r.y > 0 {
			r.z = 1
		}
		rows, csv = append(rows, r), fmt.Appendf(csv, "%.17e,%.17e,%.17e,%v,%v,%d,%d\n", r.x1, r.x2, r.y, r.z, r.k, r.g+1, r.h+1)
	}
	return rows, b.write("rows.csv", string(csv))
}
