package stages

import (
	"fmt"
	"strings"
	"testing"
)

const raceOf = "targets: {grid: {d: [2]}, " + twoModes + "}\nsample: {from: targets, replicates: 3, %s}\nmetrics: {from: sample, measure: [estimate]}\naggregate: {from: metrics}"

func TestAGridIsItsSamplersWrittenOut(t *testing.T) {
	swept := runStages(t, fmt.Sprintf(raceOf, "iterations: 50, samplers: {am: {covariance: 1}, dram: {grid: {shrink: [0.1, 1/d], covariance: [1, [1, 2]]}}}"))
	single := runStages(t, fmt.Sprintf(raceOf, "iterations: 50, samplers: {dram: {shrink: 0.5, covariance: [1, 2]}}"))
	const name = "dram:shrink=1/d,covariance=[1,2]"
	near(t, name, swept.rows("metrics").where(row{"sampler": name, "shrink": 0.5, "covariance": "[1,2]"}).numbers("value"), single.rows("metrics").numbers("value")...)
	if rows := swept.rows("aggregate").where(row{"variable": "x1"}); len(rows) != 5 || rows[0]["shrink"] != nil || rows[1]["shrink"] != 0.1 {
		t.Errorf("the aggregate is %v", rows)
	}
	if rows, err := swept.replay(Selection{Sampler: name, Replicate: 1}); rows != 2 || err != nil {
		t.Errorf("%d rows of a replay agree; %v", rows, err)
	}
}

func TestBadGridsAndLengthsAreRefused(t *testing.T) {
	thousand := "[" + strings.Repeat("1,", 999) + "1]"
	for settings, want := range map[string]string{
		"samplers: {dram: {grid: {shrink: []}}}":                                        `2:65: "shrink" has no values`,
		"samplers: {dram: {grid: {shrink: [0.1, 2]}}}":                                  "2:79:",
		"samplers: {dram: {grid: {shrunk: [0.1]}}}":                                     `did you mean "shrink"`,
		"samplers: {dram: {grid: {shrink: [0.1, 0.1]}}}":                                "comes twice",
		"samplers: {dram: {shrink: 0.2, grid: {shrink: [0.1]}}}":                        "both in the grid and beside it",
		"samplers: {dram: {grid: [shrink]}}":                                            "map",
		"samplers: {dram: {grid: {a: " + thousand + ", b: " + thousand + "}}}":          "1000000 combinations",
		"samplers: {am: {grid: {covariance: [1]}}, rwm: {grid: {covariance: [[1,2]]}}}": "only one type",
		"iterations: 10, evaluations: 100":                                              "remove one of the two",
		"samplers: {am: {iterations: 10, evaluations: 100}}":                            "remove one of the two",
		"samplers: {am: {iterations: 10}}, burn_in: 20":                                 "2:83: burn_in",
		"evaluations: 100, burn_in: 100":                                                "keeps none of the 100 evaluations",
		"evaluations: 100, search: 20":                                                  "the search is a part of the burn-in",
		"evaluations: 12":                                                               "hardly a step",
	} {
		if _, err := planText(".", fmt.Sprintf(raceOf, settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, want %s", settings, err, want)
		}
	}
}
