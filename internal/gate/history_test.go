package gate

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
)

// nightly simulates runs with their own seeds, whose values grow by a factor.
func nightly(random *rand.Rand, nights, replicates int, factor func(night int) float64) []*Run {
	runs := make([]*Run, nights)
	for night := range runs {
		runs[night] = simulate(random, func(z float64) float64 { return factor(night) * (4 + z) }, 2, replicates)
		runs[night].Folder.Build = results.Build{ID: string(rune('A' + night))}
	}
	return runs
}

func follow(t *testing.T, runs []*Run) *History {
	t.Helper()
	h, err := Follow(t.Context(), len(runs), func(night int) (*Run, error) {
		if runs[night] == nil {
			return nil, errors.New("it has not finished")
		}
		return runs[night], nil
	}, Options{}, func(int, *Run) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestHistoryDatesALossAndNamesTheBuild(t *testing.T) {
	runs := nightly(rand.New(rand.NewPCG(1, 1)), 30, 200, func(night int) float64 { return math.Pow(1.15, float64(min(night/17, 1))) })
	runs[3] = nil
	h := follow(t, runs)
	if len(h.Onsets) != 2 || h.Onsets[0].Night != 16 || h.Onsets[1].Night != 16 || h.Onsets[0].Case != allCases || !h.Worse() {
		t.Errorf("got\n%s", h.Text())
	}
	for _, want := range []string{"| 17 | build | Q | R |", "A run is left out: it has not finished."} {
		if !strings.Contains(h.Markdown(), want) {
			t.Errorf("no %q in\n%s", want, h.Markdown())
		}
	}
}

func TestHistorySeesADriftThatNoNeighboursShow(t *testing.T) {
	runs := nightly(rand.New(rand.NewPCG(2, 1)), 30, 200, func(night int) float64 { return math.Pow(1.005, float64(night)) })
	for night := range runs[1:] {
		if len(compare(runs[night], runs[night+1]).Failures()) > 0 {
			t.Fatalf("night %d differs from its neighbour", night)
		}
	}
	if h := follow(t, runs); !h.Worse() || len(h.Onsets) == 0 {
		t.Errorf("got\n%s", h.Text())
	}
}

func TestALossThatWasMendedPasses(t *testing.T) {
	h := follow(t, nightly(rand.New(rand.NewPCG(3, 1)), 5, 200, func(night int) float64 { return 1 + float64(night%2) }))
	if h.Worse() || len(h.Onsets) != 2 || h.Onsets[0].Night != 1 {
		t.Errorf("got\n%s", h.Text())
	}
}

func TestTheNightsShareTheFalseAlarms(t *testing.T) {
	const histories, mostAlarms = 150, 5 // At 1%, more have a chance of 0.4%.
	random, alarms, unshared := rand.New(rand.NewPCG(4, 1)), 0, 0
	for range histories {
		runs := nightly(random, 30, 20, func(int) float64 { return 1 })
		alarms += min(len(follow(t, runs).Onsets), 1)
		for _, run := range runs[1:] {
			if len(compare(runs[0], run).Failures()) > 0 {
				unshared++
				break
			}
		}
	}
	if alarms > mostAlarms || unshared <= mostAlarms {
		t.Errorf("%d false alarms, and %d if each night has the whole chance", alarms, unshared)
	}
}
