package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/roadrunner/roadrunner/cli"
)

const (
	// tolerance bounds a mean's error in standard deviations, a standard deviation's
	// relative error, and the error of a maximum's log density.
	tolerance = 0.2
	// normalIQR is the interquartile range of a standard normal.
	normalIQR = 1.349
)

// A reference is the truth about a variable or a vector: its moments or, where no run can measure those, its quartiles.
type reference struct {
	Mean   numbers `yaml:"mean"`
	SD     numbers `yaml:"sd"`
	Q25    numbers `yaml:"q25"`
	Median numbers `yaml:"median"`
	Q75    numbers `yaml:"q75"`
}

// numbers holds one number for each entry of a vector, or one for all.
type numbers []float64

func (n *numbers) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = make(numbers, 1)
		return node.Decode(&(*n)[0])
	}
	return node.Decode((*[]float64)(n))
}

func (n numbers) at(i int) float64 { return n[min(i, len(n)-1)] }

func (r reference) byQuartiles() bool { return r.Median != nil }

// byMetric gives the true value of each metric that the variable is judged by.
func (r reference) byMetric() map[string]numbers {
	if r.byQuartiles() {
		return map[string]numbers{"q25": r.Q25, "median": r.Median, "q75": r.Q75}
	}
	return map[string]numbers{"estimate": r.Mean, "sd": r.SD}
}

func (r reference) check() error {
	for _, values := range r.byMetric() {
		if len(values) == 0 {
			return errors.New("give mean and sd, or q25, median and q75")
		}
	}
	return nil
}

// shape gives a distribution's centre and spread from the values of its metrics.
func (r reference) shape(value func(metric string) float64) (centre, spread float64) {
	if r.byQuartiles() {
		return value("median"), (value("q75") - value("q25")) / normalIQR
	}
	return value("estimate"), value("sd")
}

// An estimate holds a run's metrics of one variable.
type estimate struct {
	variable string
	metrics  map[string]float64
}

// A deviation is an error on the scale of the tolerance, and what it was found in.
type deviation struct {
	size        float64
	description string
}

// raise keeps the larger of two errors. A value that is undefined is infinitely wrong.
func (d *deviation) raise(what string, got, want, scale float64) {
	size := math.Abs(got-want) / scale
	if math.IsNaN(size) {
		size = math.Inf(1)
	}
	if size >= d.size {
		*d = deviation{size, fmt.Sprintf("%s is %.5g for %.5g", what, got, want)}
	}
}

// deviations returns the worst errors of a centre and of a spread. Every number in the reference must meet an estimate.
func (p *posterior) deviations(estimates []estimate) (centre, spread deviation, err error) {
	for _, name := range p.variables() {
		r := p.Reference[name]
		truth := r.byMetric()
		var entries []estimate
		for _, e := range estimates {
			if e.variable == name || strings.HasPrefix(e.variable, name+"[") {
				entries = append(entries, e)
			}
		}
		for _, values := range truth {
			if len(entries) == 0 || len(values) > 1 && len(values) != len(entries) {
				return centre, spread, fmt.Errorf("%s has %d entries in the reference, and %d in the tables", name, len(values), len(entries))
			}
		}
		for i, e := range entries {
			wantCentre, wantSpread := r.shape(func(metric string) float64 { return truth[metric].at(i) })
			gotCentre, gotSpread := r.shape(func(metric string) float64 { return e.metrics[metric] })
			centre.raise("the centre of "+e.variable, gotCentre, wantCentre, wantSpread)
			spread.raise("the spread of "+e.variable, gotSpread, wantSpread, wantSpread)
		}
	}
	return centre, spread, nil
}

// A verdict is how a run ended.
type verdict int

const (
	right verdict = iota
	// silent and warned are wrong with exit 0.
	silent
	warned
	loud
)

var verdictNames = [...]string{right: "right", silent: "silent", warned: "warned", loud: "loud"}

func (r result) verdict() verdict {
	switch {
	case r.exit != cli.ExitDone:
		return loud
	case max(r.centre.size, r.spread.size) <= tolerance:
		return right
	case strings.Contains("\n"+r.messages, "\nwarning:"):
		return warned
	default:
		return silent
	}
}

// An expectation says how every run of a posterior should end.
type expectation string

const (
	expectRight       expectation = "right"
	expectRightOrLoud expectation = "right_or_loud"
	expectFailure     expectation = "failure"
)

var expectations = []expectation{expectRight, expectRightOrLoud, expectFailure}

func (e expectation) metBy(r result) bool {
	if e == expectFailure {
		return r.exit == cli.ExitFailed
	}
	return r.verdict() == right || e == expectRightOrLoud && r.verdict() == loud
}
