package main

import (
	"fmt"
	"math"
)

func init() {
	register("regression", "Regressions as formulas, beside plain Go loops", func(b *bench) error {
		for _, size := range []struct {
			rows, replicates int
			target           float64
		}{{1000, 64, 2}, {40, 1, 1}, {100_000, 1, 1}} {
			rows, err := simulateRows(b, size.rows)
			if err != nil {
				return err
			}
			for _, d := range regressions(rows) {
				d.label = fmt.Sprintf("%s, %d rows", d.label, size.rows)
				if err := d.compare(b, size.replicates, size.target); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// regressions has two models that the formula reduces to sufficient statistics, and one whose rows it must go over.
func regressions(rows []row) []density {
	model := func(intercepts int, line string) string {
		return fmt.Sprintf("data: rows.csv\nparameters: {b1: {}, b2: {}, sigma: {lower: 0, upper: 9}, a: {size: %d}}\ndensity: [%q]", intercepts, line)
	}
	normal := func(squares, sigma float64) float64 {
		return -squares/(2*sigma*sigma) - float64(len(rows))*math.Log(sigma*math.Sqrt(2*math.Pi))
	}
	point := []float64{2, -1, 1.1, 0.9}
	return []density{
		{"linear", model(1, "y ~ normal(a + b1 * x1 + b2 * x2, sigma)"), func(p []float64) float64 {
			b1, b2, a, squares := p[0], p[1], p[3], 0.0
			for i := range rows {
				residual := rows[i].y - (a + b1*rows[i].x1 + b2*rows[i].x2)
				squares += residual * residual
			}
			return normal(squares, p[2])
		}, point},
		{"logistic", model(1, "z ~ bernoulli_logit(a + b1 * x1 + b2 * x2)"), func(p []float64) float64 {
			b1, b2, a, total := p[0], p[1], p[3], 0.0
			for i := range rows {
				logit := a + b1*rows[i].x1 + b2*rows[i].x2
				total += rows[i].z*logit - math.Log1p(math.Exp(logit))
			}
			return total
		}, point},
		{"grouped", model(groups, "y ~ normal(a[g] + b1 * x1 + b2 * x2, sigma)"), func(p []float64) float64 {
			b1, b2, a, squares := p[0], p[1], p[3:], 0.0
			for i := range rows {
				residual := rows[i].y - (a[rows[i].g] + b1*rows[i].x1 + b2*rows[i].x2)
				squares += residual * residual
			}
			return normal(squares, p[2])
		}, append(point, 0.8, 0.9, 1, 1.1, 1.2, 1, 1)},
	}
}
