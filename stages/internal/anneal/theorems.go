package anneal

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/samplers/anneal"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// A verdict says how an ensemble's settings stand to the two theorems of
// Vandekerkhove (1997). The first has the Gibbs measures of Hₙ and H merge. The
// second has the chain's law follow them.
type verdict struct {
	// first and second list what each theorem lacks.
	first, second []string
	// fixed is set if the energy is not estimated.
	fixed bool
	// gamma0 is 0 if it is not known.
	gamma0 float64
}

// lack notes a condition of the second theorem, which an estimated energy needs for the first too.
func (v *verdict) lack(condition string) {
	if v.second = append(v.second, condition); !v.fixed {
		v.first = append(v.first, condition)
	}
}

// rangeSeconds is the most that planning spends on the range of one energy.
const rangeSeconds = 0.1

func (e ensemble) judge() (v verdict, err error) {
	a, space := e.annealing, forward.SpaceOf(e.Target.Target)
	v.fixed = !a.Arrives()
	log, isLog := a.Schedule.Settings.(*anneal.LogSchedule)
	if !isLog {
		v.second = append(v.second, "the log schedule")
	}
	if !a.Covariance.Given() {
		v.second = append(v.second, "a fixed covariance")
	}
	if !space.Compact() {
		v.lack("two bounds on every parameter")
		return v, nil
	}
	const finite = "an energy that stays finite up to the bounds"
	largest, err := e.largestEnergy()
	switch {
	case math.IsNaN(largest):
		v.lack(finite + ", which is too costly to check")
		v.second = append(v.second, "a gamma below gamma0")
	case math.IsInf(largest, 0):
		v.lack(finite)
	default:
		// γ₀ = min(α, 1) / (ℓ sup|H|). A normal proposal reaches all of a compact set, so ℓ = 1.
		if v.gamma0 = 1 / max(largest, math.SmallestNonzeroFloat32); !v.fixed {
			v.gamma0 *= a.Rate()
		}
		if isLog && log.Gamma >= v.gamma0 {
			v.second = append(v.second, fmt.Sprintf("a gamma below gamma0, not %g", log.Gamma))
		}
	}
	return v, err
}

// largestEnergy is sup |H| in the first replicate, or NaN if that would hold up the
// plan, or needs a stage that has yet to run.
func (e ensemble) largestEnergy() (float64, error) {
	if e.Target.Traits().Outside || e.Target.Spec.Source != nil {
		return math.NaN(), nil
	}
	evaluations := anneal.SupremumEvaluations(forward.SpaceOf(e.Target.Target).Dimension())
	if float64(evaluations)*e.Target.Traits().Seconds > rangeSeconds {
		return math.NaN(), nil
	}
	block, err := samplers.NewBlock(e.Target.Target, e.Target.Spec.Replicates(chains.Range{Count: 1}), nil)
	if err != nil {
		return 0, err
	}
	defer block.Close()
	return e.annealing.Supremum(block)
}

// theorems lists those whose conditions are met.
func (v verdict) theorems() string {
	switch {
	case v.first != nil:
		return "none"
	case v.second != nil:
		return "1"
	default:
		return "1 and 2"
	}
}

func (v verdict) String() string {
	text := "the conditions of theorem 1 (beta_n delta_n -> 0) are met"
	if v.fixed {
		text += ", as the energy is fixed"
	}
	if v.first != nil {
		text = "theorem 1 (beta_n delta_n -> 0) would need " + strings.Join(v.first, ", ")
	}
	if v.second == nil {
		text += "; so are those of theorem 2 (the chain's law converges)"
	} else {
		text += "; theorem 2 (the chain's law converges) would need " + strings.Join(v.second, ", ")
	}
	return text
}

// mostNotes is how many distinct verdicts a stage tells.
const mostNotes = 3

// tell returns a note for each of the first few distinct verdicts, with the range of its gamma0.
func tell(stage string, verdicts []verdict) (notes []string) {
	var texts []string
	gammas := map[string][]float64{}
	for _, v := range verdicts {
		text := v.String()
		if gammas[text] == nil {
			texts = append(texts, text)
		}
		gammas[text] = append(gammas[text], v.gamma0)
	}
	for _, text := range texts[:min(len(texts), mostNotes)] {
		subject := stage
		if len(texts) > 1 {
			subject += fmt.Sprintf(", in %d of the %d cells that its table lists", len(gammas[text]), len(verdicts))
		}
		notes = append(notes, subject+": "+text+gammaRange(gammas[text]))
	}
	return notes
}

func gammaRange(gammas []float64) string {
	if slices.Min(gammas) == 0 {
		return ""
	}
	low, high := fmt.Sprintf("%.3g", slices.Min(gammas)), fmt.Sprintf("%.3g", slices.Max(gammas))
	return "; gamma0 is about " + strings.Join(slices.Compact([]string{low, high}), " to ")
}
