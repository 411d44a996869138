package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

func init() {
	register("regression", "Regressions as formulas, beside plain Go loops", func(b *bench) error {
		for _, size := range []struct {
			rows, replicates int
			target           float64
		}{{1000, 64, 2}, {40, 1, 1}, {100_000, 1, 1}} {
			rows, err := simulateRegression(b, size.rows)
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

const regressionGroups = 8

type regressionRow struct {
	x1, x2, y, z float64
	group        int
}

func simulateRegression(b *bench, count int) (rows []regressionRow, err error) {
	random := rand.New(rand.NewPCG(1, 2))
	csv := []byte("x1,x2,y,z,g\n")
	for range count {
		r := regressionRow{x1: random.NormFloat64(), x2: random.NormFloat64(), group: random.IntN(regressionGroups)}
		if r.y = 1 + 2*r.x1 - r.x2 + random.NormFloat64(); r.y > 0 {
			r.z = 1
		}
		rows, csv = append(rows, r), fmt.Appendf(csv, "%.17e,%.17e,%.17e,%v,%d\n", r.x1, r.x2, r.y, r.z, r.group+1)
	}
	return rows, b.write("regression.csv", string(csv))
}

// regressions has one model that the formula reduces to sufficient statistics,
// and two whose rows it must go over: a costly one, and the cheapest there is.
func regressions(rows []regressionRow) []density {
	model := func(intercepts int, line string) string {
		return fmt.Sprintf("data: regression.csv\nparameters: {b1: {}, b2: {}, sigma: {lower: 0, upper: 9}, a: {size: %d}}\ndensity: [%q]", intercepts, line)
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
		{"grouped", model(regressionGroups, "y ~ normal(a[g] + b1 * x1 + b2 * x2, sigma)"), func(p []float64) float64 {
			b1, b2, a, squares := p[0], p[1], p[3:], 0.0
			for i := range rows {
				residual := rows[i].y - (a[rows[i].group] + b1*rows[i].x1 + b2*rows[i].x2)
				squares += residual * residual
			}
			return normal(squares, p[2])
		}, append(point, 0.8, 0.9, 1, 1.1, 1.2, 1, 1)},
	}
}
