package main

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/testenv"
)

const lohModel = `
data: %q
parameters: {eta: {lower: 0, upper: 1}, pi1: {lower: 0, upper: 1}, pi2: {lower: 0, upper: 1}, gamma: {lower: -30, upper: 30}}
let: {w: exp(gamma) / (2 * (1 + exp(gamma)))}
density:
  - x ~ mixture([eta, 1 - eta], binomial(n, pi1), beta_binomial(n, pi2 / w, (1 - pi2) / w))
`

func init() {
	register("loh", "The loss-of-heterozygosity mixture on 40 rows as a formula, beside a plain Go loop", func(b *bench) error {
		path, err := testenv.Find("data/loh.csv")
		if err != nil {
			return fmt.Errorf("%w: %w", errAbsent, err)
		}
		table, err := datafile.Read(path, datafile.Options{})
		if err != nil {
			return err
		}
		var columns [2][]float64
		for i := range columns {
			if columns[i], err = table.Columns[i].Numbers(); err != nil {
				return err
			}
		}
		d := density{"LOH", fmt.Sprintf(lohModel, path), lohLoop(columns[0], columns[1]), []float64{0.83, 0.23, 0.62, 12}}
		if err := d.compare(b, 64, 2); err != nil {
			return err
		}
		return d.compare(b, 1, 1)
	})
}

func lohLoop(xs, ns []float64) func([]float64) float64 {
	lgamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	}
	var coefficients float64
	for i, x := range xs {
		coefficients += lgamma(ns[i]+1) - lgamma(x+1) - lgamma(ns[i]-x+1)
	}
	return func(p []float64) float64 {
		w := 1 / (2 * (1 + math.Exp(-p[3])))
		a, b := p[2]/w, (1-p[2])/w
		first, second := math.Log(p[0]), math.Log1p(-p[0])+lgamma(a+b)-lgamma(a)-lgamma(b)
		success, failure := math.Log(p[1]), math.Log1p(-p[1])
		total := coefficients
		for i, x := range xs {
			n := ns[i]
			u, v := first+x*success+(n-x)*failure, second+lgamma(a+x)+lgamma(b+n-x)-lgamma(a+b+n)
			total += max(u, v) + math.Log1p(math.Exp(-math.Abs(u-v)))
		}
		return total
	}
}
