package main

import (
	"fmt"
	"math"
	"strings"
)

func init() {
	register("models", "Other models as formulas, priors included, beside plain Go loops", func(b *bench) error {
		for _, count := range []int{8, 40, 2000} {
			rows, err := simulateRows(b, count)
			if err != nil {
				return err
			}
			for _, d := range append(crossSections(rows), series(rows)...) {
				d.label = fmt.Sprintf("%s, %d rows", d.label, count)
				if err := d.survey(b, 1, 4, 64); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

const halfLogTwoPi = 0.918938533204672741780329736406

// withPriors gives a likelihood the parameters b[1..4], s and u[1..8], of which it may use any.
func withPriors(label string, likelihood func(b []float64, s float64, u []float64) float64, lines ...string) density {
	model := "data: rows.csv\nparameters: {b: {size: 4}, s: {lower: 0}, u: {size: 8}}\ndensity:\n- " +
		strings.Join(append(lines, "b ~ normal(0, 5)", "s ~ exponential(1)", "u ~ normal(0, 1)"), "\n- ")
	constant := -12*halfLogTwoPi - 4*math.Log(5)
	loop := func(p []float64) float64 {
		b, s, u := p[:4], p[4], p[5:]
		total := constant - s
		for _, x := range b {
			total -= x * x * (0.5 / 25)
		}
		for _, x := range u {
			total -= x * x * 0.5
		}
		return total + likelihood(b, s, u)
	}
	return density{label, model, loop, []float64{0.9, 0.5, -0.4, 0.3, 1.1, 0.1, -0.2, 0.3, -0.4, 0.5, -0.6, 0.7, 0}}
}

func crossSections(rows []row) []density {
	n, factorials, widths := float64(len(rows)), 0.0, 0.0
	for _, r := range rows {
		factorial, _ := math.Lgamma(r.k + 1)
		factorials, widths = factorials+factorial, widths+math.Log(r.k+1)
	}
	return []density{
		withPriors("Poisson", func(b []float64, _ float64, _ []float64) float64 {
			total := -factorials
			for i := range rows {
				eta := b[0] + b[1]*rows[i].x1 + b[2]*rows[i].x2
				total += rows[i].k*eta - math.Exp(eta)
			}
			return total
		}, "k ~ poisson_log(b[1] + b[2] * x1 + b[3] * x2)"),
		withPriors("Student", func(b []float64, s float64, _ []float64) float64 {
			total, scale := 0.0, 1/(4*s*s)
			for i := range rows {
				residual := rows[i].y - (b[0] + b[1]*rows[i].x1 + b[2]*rows[i].x2)
				total += math.Log1p(residual * residual * scale)
			}
			return n*math.Log(0.375/s) - 2.5*total
		}, "y ~ student_t(4, b[1] + b[2] * x1 + b[3] * x2, s)"),
		withPriors("Laplace", func(b []float64, s float64, _ []float64) float64 {
			total := 0.0
			for i := range rows {
				total += math.Abs(rows[i].y - (b[0] + b[1]*rows[i].x1 + b[2]*rows[i].x2))
			}
			return -n*math.Log(2*s) - total/s
		}, "y ~ laplace(b[1] + b[2] * x1 + b[3] * x2, s)"),
		withPriors("meta-analysis", func(b []float64, s float64, u []float64) float64 {
			total := 0.0
			for i := range rows {
				z := (rows[i].y - (b[0] + s*u[rows[i].g])) / (rows[i].k + 1)
				total += z * z
			}
			return -n*halfLogTwoPi - widths - total/2
		}, "y ~ normal((b[1] + s * u)[g], k + 1)"),
		withPriors("crossed effects", func(b []float64, s float64, u []float64) float64 {
			total := 0.0
			for i := range rows {
				residual := rows[i].y - (u[rows[i].g] + b[rows[i].h])
				total += residual * residual
			}
			return -n*(halfLogTwoPi+math.Log(s)) - total/(2*s*s)
		}, "y ~ normal(u[g] + b[h], s)"),
		withPriors("logistic by group", func(b []float64, s float64, u []float64) float64 {
			total := 0.0
			for i := range rows {
				logit := b[0] + s*u[rows[i].g] + b[1]*rows[i].x1
				total += rows[i].z*logit - math.Log1p(math.Exp(logit))
			}
			return total
		}, "z ~ bernoulli_logit(b[1] + s * u[g] + b[2] * x1)"),
		withPriors("mixture", func(b []float64, s float64, _ []float64) float64 {
			total, scale := 0.0, -0.5/(s*s)
			first, second := -math.Log1p(math.Exp(-b[2])), -math.Log1p(math.Exp(b[2]))
			for i := range rows {
				y := rows[i].y
				u, v := first+scale*(y-b[0])*(y-b[0]), second+scale*(y-b[1])*(y-b[1])
				total += max(u, v) + math.Log1p(math.Exp(-math.Abs(u-v)))
			}
			return total - n*(halfLogTwoPi+math.Log(s))
		}, "y ~ mixture(inv_logit(b[3]), normal(b[1], s), normal(b[2], s))"),
	}
}

func series(rows []row) []density {
	n := float64(len(rows))
	normal := func(squares, s float64) float64 { return -n*(halfLogTwoPi+math.Log(s)) - squares/(2*s*s) }
	return []density{
		withPriors("AR(2)", func(b []float64, s float64, _ []float64) float64 {
			var squares, last, before float64
			for i := range rows {
				e := rows[i].y - (b[0] + b[1]*last + b[2]*before)
				squares, last, before = squares+e*e, rows[i].y, last
			}
			return normal(squares, s)
		}, "y ~ normal(b[1] + b[2] * lag(y) + b[3] * lag(y, 2), s)"),
		withPriors("ARMA(1, 1)", func(b []float64, s float64, _ []float64) float64 {
			var squares, last, e float64
			for i := range rows {
				e = rows[i].y - b[0] - b[1]*last - b[2]*e
				squares, last = squares+e*e, rows[i].y
			}
			return normal(squares, s)
		}, "recurrence(y - b[1] - b[2] * lag(y), -b[3]) ~ normal(0, s)"),
		withPriors("GARCH(1, 1)", func(b []float64, s float64, _ []float64) float64 {
			total, variance := 0.0, 1.0
			for i := range rows {
				square := (rows[i].y - b[0]) * (rows[i].y - b[0])
				total += math.Log(variance) + square/variance
				variance = s + b[1]*square + b[3]*variance
			}
			return -n*halfLogTwoPi - total/2
		}, "y ~ normal(b[1], sqrt(recurrence(lag(s + b[2] * (y - b[1])^2, 1, 1), b[4])))"),
	}
}
