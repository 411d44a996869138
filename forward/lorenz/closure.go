package lorenz

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Closure is the settings of a calibration of the reduced model's polynomial closure.
type Closure struct {
	Cost       string             `json:"cost" oneof:"statistics pointwise misfit" help:"How a run of the reduced model is compared with the observation."`
	Statistics []string           `json:"statistics,omitempty" min:"1" oneof:"mean variance autocovariance covariance cross_left cross_right" help:"Those that the cost statistics compares; the default is all six."`
	Observed   string             `json:"observed,omitempty" oneof:"window mean file" help:"What is observed: one simulated window, the mean statistics of all, or a file. The default is the file if one is given, else a window."`
	Replicate  int                `json:"replicate,omitempty" min:"0" help:"The replicate of the simulation whose window is observed."`
	File       setting.File       `json:"file,omitempty" help:"An observed trajectory: a row for each sample, the columns x1, x2, ... and perhaps time."`
	Read       datafile.Options   `json:"read,omitzero" help:"How to read the file, where it can be read in two ways."`
	Window     *float64           `json:"window,omitempty" help:"Compare only this much time from the start; the default is all that is observed."`
	Degree     *int               `json:"degree,omitempty" min:"0" max:"20" help:"The degree of the closure; the default is 1, or the highest that parameters names."`
	Parameters forward.Parameters `json:"parameters,omitempty" help:"The bounds of the flat prior of theta0, theta1, ..."`
	Stepping
}

// DefaultClosure holds the settings that an experiment need not give.
var DefaultClosure = Closure{Cost: "statistics", Stepping: reducedStepping}

// maxDegree is the limit in the tag of Degree.
const maxDegree = 20

// Files implements [forward.Reading].
func (c *Closure) Files() []setting.File {
	if c.File == "" {
		return nil
	}
	return []setting.File{c.File}
}

// Against checks the settings against a simulation of so many windows, and builds the target.
func (c *Closure) Against(reference Simulation, windows int) (*Target, error) {
	t := &Target{Closure: *c, reference: reference, windows: windows}
	if t.Observed == "" {
		if t.Observed = "window"; c.File != "" {
			t.Observed = "file"
		}
	}
	for _, prepare := range []func() error{t.chooseParameters, t.chooseSteps, t.chooseObservation, t.chooseWindow, t.chooseStatistics} {
		if err := prepare(); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Coefficient names the closure's coefficient of Xⁱ.
func Coefficient(i int) string { return "theta" + strconv.Itoa(i) }

// defaultPrior has the bounds of the report for theta0 and theta1. Each higher
// term may reach ±10 at X = 10, which is about the size of the forcing.
func defaultPrior(i int) forward.Parameter {
	switch i {
	case 0:
		return forward.Parameter{Lower: new(-10.0), Upper: new(15.0)}
	case 1:
		return forward.Parameter{Lower: new(-1.0), Upper: new(2.0)}
	}
	return forward.Parameter{Lower: new(-math.Pow10(1 - i)), Upper: new(math.Pow10(1 - i))}
}

func (t *Target) chooseParameters() (err error) {
	all, degree := make(forward.Parameters, maxDegree+1), 1
	for i := range all {
		all[i].Name, all[i].Value = Coefficient(i), defaultPrior(i)
	}
	if t.Degree != nil {
		degree = *t.Degree
	}
	for _, given := range t.Parameters {
		i := slices.IndexFunc(all, func(p setting.NamedValue[forward.Parameter]) bool { return p.Name == given.Name })
		switch {
		case i < 0:
			err = fmt.Errorf("is no coefficient of the closure; name them theta0, theta1, ... up to %s", Coefficient(maxDegree))
		case given.Value.Size > 0:
			err = errors.New("is one number; leave out its size")
		case t.Degree != nil && i > degree:
			err = fmt.Errorf("lies beyond the degree, %d; remove one of the two", degree)
		}
		if err != nil {
			return setting.At("parameters", setting.At(given.Name, err))
		}
		all[i], degree = given, max(degree, i)
	}
	t.space, err = forward.NewSpace(all[:degree+1])
	return setting.At("parameters", err)
}

func (t *Target) chooseSteps() error {
	t.model = equations{Ring: t.reference.equations().Ring, Stepping: t.Stepping, theta: make([]float64, t.space.Dimension())}
	if t.steps = divide(t.reference.SampleEvery, t.Dt); t.steps == 0 {
		return setting.Errorf("dt", "is %g, but the simulation is sampled every %g; give a step that goes into that a whole number of times", t.Dt, t.reference.SampleEvery)
	}
	return t.model.check()
}

func (t *Target) chooseObservation() (err error) {
	switch {
	case t.Observed == "file" && t.File == "":
		return setting.Errorf("observed", "is file, but none is named; add, say, `file: observed.csv`")
	case t.Observed != "file" && t.File != "":
		return setting.Errorf("observed", "is %s, which leaves the file unused; remove one of the two", t.Observed)
	case t.Observed != "window" && t.Replicate > 0:
		return setting.Errorf("replicate", "picks a window, but the observation is the %s; remove one of the two", t.Observed)
	case t.Replicate >= t.windows:
		return setting.Errorf("replicate", "is %d, but the simulation's replicates run from 0 to %d; choose one of them", t.Replicate, t.windows-1)
	case t.Observed == "mean" && t.Cost != "statistics":
		return setting.Errorf("observed", "is mean, but the cost %s follows one trajectory; observe a window or a file", t.Cost)
	case t.Observed == "file":
		t.fromFile, err = readTrajectory(t.File, t.Read, t.model.K, t.reference.SampleEvery)
	}
	return setting.At("file", err)
}

func (t *Target) chooseWindow() error {
	every, simulated := t.reference.SampleEvery, t.reference.Samples()
	blamed, observed := "cost", simulated
	if t.fromFile != nil {
		blamed, observed = "file", len(t.fromFile)-1
	}
	if t.samples = observed; t.Window != nil {
		blamed, t.samples = "window", divide(*t.Window, every)
	}
	length := float64(t.samples) * every
	switch {
	case t.samples == 0:
		return setting.Errorf("window", "is %g, which is not a whole number of samples; make it a multiple of the simulation's sample_every, %g", *t.Window, every)
	case t.samples > observed:
		return setting.Errorf("window", "is %.6g, but the observation lasts %.6g; make it no longer than that", length, float64(observed)*every)
	case t.Cost != "statistics":
		return nil
	case t.samples > simulated:
		return setting.Errorf(blamed, "lasts %.6g, but the covariance of the statistics comes from simulated windows of %g; raise the simulation's duration to match, or set a shorter window", length, t.reference.Duration)
	case t.samples < minSamples:
		return setting.Errorf(blamed, "the statistics need %d samples after the start, and the window has %d; give a longer one", minSamples, t.samples)
	}
	return nil
}

func (t *Target) chooseStatistics() error {
	if t.Cost != "statistics" {
		if t.Statistics != nil {
			return setting.Errorf("statistics", "has no part in the cost %s; remove it, or set `cost: statistics`", t.Cost)
		}
		return nil
	}
	for i, name := range StatisticNames {
		if t.Statistics == nil || slices.Contains(t.Statistics, name) {
			t.chosen = append(t.chosen, i)
		}
	}
	if len(t.chosen) < len(t.Statistics) {
		return setting.Errorf("statistics", "names a statistic twice, which makes their covariance singular; remove one")
	}
	// With any fewer, the inverse of a sample covariance has no mean.
	if fewest := len(t.chosen) + 3; t.windows < fewest {
		return setting.Errorf("cost", "the simulation has too few windows (%d) for the covariance of %d statistics; give it at least %d replicates, and %d or more for a sound posterior",
			t.windows, len(t.chosen), fewest, 20*len(t.chosen))
	}
	return nil
}
