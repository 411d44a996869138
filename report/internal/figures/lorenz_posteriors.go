package figures

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(15, outputOf(results.Draws), closures) }

// A posterior is the draws of a closure's coefficients.
type posterior struct {
	*finished.Draws
	finished.Calibration
}

// A landmark is the theta0 and theta1 that the simulation itself suggests.
type landmark struct {
	theta []float64
	// kind says how it was found, and simulation names the case.
	kind, simulation string
}

// closures sets the posteriors of calibrated closures beside the least-squares one:
// against the window where that varies, else in the plane.
func closures(r *run, t results.Table) ([]Figure, error) {
	const mostTargets = 64
	calibrations, err := finished.Calibrations(r.Folder)
	if err != nil || len(calibrations) == 0 {
		return nil, err
	}
	excerpt, err := finished.ReadExcerpt(r.Folder, t, mostTargets)
	if err != nil {
		return nil, err
	}
	var posteriors []posterior
	for _, d := range excerpt.Cells {
		if c, calibrated := calibrations[d.Target]; calibrated && len(d.Variables) > 1 {
			posteriors = append(posteriors, posterior{d, c})
		}
	}
	if len(posteriors) == 0 {
		return nil, nil
	}
	landmarks, err := landmarksOf(r, posteriors)
	var figures []Figure
	if windows := grouping.Distinct(posteriors, posterior.window); len(windows) > 2 && !slices.Contains(windows, 0) {
		figures = append(figures, againstTheWindow(excerpt, posteriors, landmarks))
	} else if figures = append(figures, inTheClosurePlane(excerpt, posteriors, landmarks)); len(posteriors) > 1 {
		figures = append(figures, sideBySide(excerpt, posteriors, landmarks))
	}
	for i := range figures {
		figures[i].Caption += targetsCut(excerpt.More)
	}
	return figures, err
}

// nameOf leaves out the sampler where there is only one.
func nameOf(excerpt finished.Excerpt, p posterior) string {
	if len(excerpt.Samplers()) == 1 {
		return cmp.Or(excerpt.Name(p.Target), "posterior")
	}
	return excerpt.Title(p.Draws)
}

// window is 0 where it was left to the default.
func (p posterior) window() float64 { return p.Model.Settings.Window }

// landmarksOf gives each simulation's true closure, or else its linear least-squares one.
func landmarksOf(r *run, posteriors []posterior) (landmarks []landmark, err error) {
	for _, same := range grouping.By(posteriors, func(p posterior) finished.Target { return p.Simulated }) {
		model := same.Items[0].Reference.Model.Settings
		theta, label := slices.Concat(model.Theta, []float64{0, 0}), "truth"
		if model.J > 0 {
			fitted, err := finished.LeastSquares(r.Folder, same.Key)
			if err != nil {
				return nil, err
			}
			theta, label = fitted[1], "least squares"
		}
		if theta != nil {
			landmarks = append(landmarks, landmark{theta, label, same.Key.Case})
		}
	}
	return landmarks, nil
}

func inTheClosurePlane(excerpt finished.Excerpt, posteriors []posterior, landmarks []landmark) Figure {
	p := &panel{x: axis{label: "theta0"}, y: axis{label: "theta1"}}
	shown := first(posteriors, mostPanels)
	var legend []entry
	for i, d := range shown {
		x, y := d.Pooled("theta0"), d.Pooled("theta1")
		if len(shown) == 1 {
			p.cloud(lightGrey, thinned(zip(x, y), 4000))
		}
		centre := point{stat.Mean(x, nil), stat.Mean(y, nil)}
		p.curve(series(i), normalEllipse(centre, stat.Variance(x, nil), stat.Covariance(x, y, nil), stat.Variance(y, nil)))
		p.symbols(series(i), centre)
		legend = append(legend, entry{nameOf(excerpt, d), ribbonSwatch(series(i))})
	}
	for _, mark := range first(landmarks, mostPanels) {
		at := point{mark.theta[0], mark.theta[1]}
		p.symbols(style{color: ink, shape: star}, at)
		p.label(at, mark.simulation)
		legend = append(legend, entry{mark.kind, symbolSwatch(style{color: ink, shape: star})})
	}
	return Figure{
		Name: "closures", Title: "Posteriors of the closure",
		Caption: "Each ellipse holds 95% of the normal with the mean and covariance of one replicate's draws." + landmarkCaption("A star", landmarks) + leftOut(len(shown), len(posteriors), "cells"),
		drawing: grid([]*panel{p}, 1, 0.6*pageWidth, withoutRepeats(legend)),
	}
}

// landmarkCaption says what the mark that is drawn for each landmark means.
func landmarkCaption(mark string, landmarks []landmark) string {
	meanings := grouping.Distinct(landmarks, func(l landmark) string {
		if l.kind == "truth" {
			return "the true closure"
		}
		return "the closure that fits the true coupling term best, by least squares"
	})
	if len(meanings) == 0 {
		return ""
	}
	return " " + mark + " marks " + strings.Join(meanings, ", or ") + "."
}

// sideBySide gives each posterior a row of intervals.
func sideBySide(excerpt finished.Excerpt, posteriors []posterior, landmarks []landmark) Figure {
	shown, mark := first(posteriors, mostLines), series(0)
	var panels []*panel
	var legend []entry
	for coefficient, variable := range linearCoefficients {
		p := &panel{x: axis{label: variable}, y: axis{names: make([]string, len(shown)), repeats: true}}
		for i, d := range shown {
			p.y.names[i] = nameOf(excerpt, d)
			v := quantiles(-float64(i), d.Pooled(variable))
			p.bar(mark, point{v.low, v.x}, point{v.high, v.x})
			p.symbols(mark, point{v.mid, v.x})
		}
		for _, l := range landmarks {
			p.mark(l.theta[coefficient])
			legend = append(legend, entry{l.kind, lineSwatch(guide)})
		}
		panels = append(panels, p)
	}
	return Figure{
		Name: "coefficients", Title: "The closure's coefficients",
		Caption: "Medians and 90% intervals of one replicate's draws." + landmarkCaption("A dashed line", landmarks) + leftOut(len(shown), len(posteriors), "cells"),
		drawing: grid(panels, 2, 40+18*vg.Length(len(shown)), withoutRepeats(legend)),
	}
}

var linearCoefficients = []string{"theta0", "theta1"}

// quantiles is the median and the 90% interval of the draws.
func quantiles(x float64, draws []float64) spread {
	sorted := stats.Sort(draws)
	return spread{x, sorted.Quantile(0.05), sorted.Quantile(0.5), sorted.Quantile(0.95)}
}

// A line is the posteriors that differ only in their window.
type line struct{ stage, sampler, simulation string }

func againstTheWindow(excerpt finished.Excerpt, posteriors []posterior, landmarks []landmark) Figure {
	lines := grouping.By(posteriors, func(p posterior) line { return line{p.Target.Stage, p.Sampler, p.Simulated.Case} })
	var panels []*panel
	var legend []entry
	for coefficient, variable := range linearCoefficients {
		p := &panel{x: axis{label: "window", scale: logIfWide}, y: axis{label: variable}}
		for i, l := range lines {
			p.ribbon(series(i), quantilesByWindow(l.Items, variable))
			label := l.Key.stage + " " + l.Key.simulation
			if len(excerpt.Samplers()) > 1 {
				label += " " + l.Key.sampler
			}
			legend = append(legend, entry{label, ribbonSwatch(series(i))})
		}
		for _, mark := range landmarks {
			value := mark.theta[coefficient]
			p.y.values.cover(value)
			p.rule(func(x, _ interval) (point, point) { return point{x.low, value}, point{x.high, value} })
			legend = append(legend, entry{mark.kind, lineSwatch(guide)})
		}
		panels = append(panels, p)
	}
	return Figure{
		Name: "windows", Title: "Posteriors of the closure against the window",
		Caption: "Medians and 90% intervals of one replicate's draws, as the cost compares more of the observation." + landmarkCaption("A dashed line", landmarks),
		drawing: grid(panels, 2, 210, withoutRepeats(legend)),
	}
}

// quantilesByWindow pools the draws of cases that share a window.
func quantilesByWindow(posteriors []posterior, variable string) (spreads []spread) {
	for _, same := range grouping.By(posteriors, posterior.window) {
		var draws []float64
		for _, p := range same.Items {
			draws = append(draws, p.Pooled(variable)...)
		}
		spreads = append(spreads, quantiles(same.Key, draws))
	}
	slices.SortFunc(spreads, func(a, b spread) int { return cmp.Compare(a.x, b.x) })
	return spreads
}

// star has four long points, which no series has.
var star = polygon{{X: 2.4}, {X: 0.5, Y: 0.5}, {Y: 2.4}, {X: -0.5, Y: 0.5}, {X: -2.4}, {X: -0.5, Y: -0.5}, {Y: -2.4}, {X: 0.5, Y: -0.5}}
