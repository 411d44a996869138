package main

import (
	"fmt"
	"math"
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

// compare times an evaluation of both in this process, and holds the ratio to a target.
func (d density) compare(b *bench, replicates int, target float64) error {
	evaluate, err := d.compile(b, replicates)
	if err != nil {
		return err
	}
	if ours, plain := evaluate(), d.loop(d.point); !(math.Abs(ours-plain) < 1e-9*math.Abs(plain)) {
		return fmt.Errorf("%s: the formula gives %v, but the loop %v", d.label, ours, plain)
	}
	var loops, formulas []float64
	for range 3 * b.repeats {
		loops = append(loops, nanoseconds(func() float64 { return d.loop(d.point) }))
		formulas = append(formulas, nanoseconds(evaluate)/float64(replicates))
	}
	plain, ours := stats.Sort(loops).Quantile(0.5), stats.Sort(formulas).Quantile(0.5)
	fmt.Printf("  %-*s %8.0f ns as a loop %8.0f ns as a formula\n", labelWidth, fmt.Sprintf("%s, %d at a time", d.label, replicates), plain, ours)
	atLeast("  loop's time / formula's", plain/ours, target)
	return nil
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
		if took := time.Since(start); took > 10*time.Millisecond {
			return float64(took.Nanoseconds()) / float64(calls)
		}
	}
}
