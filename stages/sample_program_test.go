package stages

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/pipeline"
)

// In the coordinate u = ln s, the log density is 2u - s - m²/2.
const programRace = `targets: {model: {kind: formula, parameters: {m: {}, s: {lower: 0}}, derived: {twice: 2 * s}, density: [log(s) - s - m^2 / 2]}}
sample: {from: targets, replicates: 3, keep: {draws: true}, %s, samplers: {mine: {kind: program, command: [sh, mine.sh], files: [mine.sh], %s}}}
metrics: {from: sample, measure: [estimate, evaluations], variables: [s]}`

// scripted is a program that notes all that it reads. It makes one request, runs the given lines, and gives the same draws each time.
func scripted(request, then string) string {
	return `while read -r order; do
echo "$order" >>orders; echo '` + request + `'; read -r answer; echo "$answer" >>answers
` + then + `
echo '{"draws": [[[1, 0], [2, 1]], [[3, 0], [4, -1]]]}'
done`
}

const fourPoints = `{"evaluate": [[0, 0], [2, 1], [0, 800], [1, 0]]}`

func programDir(t *testing.T, script string) string {
	t.Cleanup(process.Release)
	dir := t.TempDir()
	writeFile(t, dir, "mine.sh", script)
	return dir
}

// heard decodes the lines that the program has noted in a file.
func heard[T any](t *testing.T, dir, name string) (lines []T) {
	t.Helper()
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(dir, name)))(t))) {
		lines = append(lines, *new(T))
		if err := json.Unmarshal([]byte(line), &lines[len(lines)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return lines
}

func TestAProgramSamplesOnTheUnconstrainedScale(t *testing.T) {
	dir, text := programDir(t, scripted(fourPoints, "")), fmt.Sprintf(programRace, "iterations: 6, burn_in: 4, starts: [{m: 3, s: 1}]", "grid: {size: [7]}")
	r := runIn(t, dir, text)
	seeds := map[any]bool{}
	for _, order := range heard[map[string]any](t, dir, "orders") {
		seeds[order["seed"]] = true
		if delete(order, "seed"); fmt.Sprint(order) != "map[burn_in:4 iterations:6 settings:map[size:7] starts:[[3 0]]]" {
			t.Errorf("the order is %v", order)
		}
	}
	if len(seeds) != 3 {
		t.Errorf("three replicates have the seeds %v", seeds)
	}
	answer := heard[map[string][]*float64](t, dir, "answers")[0]["log_density"]
	if near(t, "the log densities", []float64{*answer[0], *answer[1], *answer[3]}, -1, -math.E, -1.5); answer[2] != nil {
		t.Errorf("a density of 0 is %v", *answer[2])
	}
	draws := r.rows("sample_draws").where(row{"replicate": 1, "size": 7})
	near(t, "the iterations", draws.numbers("iteration"), 5, 6, 5, 6)
	near(t, "the derived variable", draws.numbers("twice"), 2, 2*math.E, 2, 2/math.E)
	near(t, "the draws' log densities", draws[:2].numbers("log_density"), -1.5, -1-math.E)
	near(t, "the metrics", r.rows("metrics").where(row{"replicate": 2}).numbers("value"), (2+math.E+1/math.E)/4, 4)
	if rows, err := r.replay(Selection{Replicate: 1}); rows != 2 || err != nil {
		t.Errorf("%d rows of a replay agree; %v", rows, err)
	}

	runIn(t, dir, strings.NewReplacer("evaluations]", "ess_bulk]", "draws: true", "draws: false", "replicates: 3", "replicates: 4").Replace(text))
	if orders := heard[any](t, dir, "orders"); len(orders) != 3+1+1 {
		t.Errorf("a replay, other metrics and one more replicate made %d orders in all", len(orders))
	}
	writeFile(t, dir, "mine.sh", scripted(fourPoints, "true"))
	if runIn(t, dir, text); len(heard[any](t, dir, "orders")) != 5+3 {
		t.Error("an edit did not run the program again")
	}
}

func TestAProgramThatLeavesItsBudgetIsWarnedOf(t *testing.T) {
	r := runIn(t, programDir(t, scripted(fourPoints, "")), fmt.Sprintf(programRace, "evaluations: 10", "timeout: 60"))
	if got := fmt.Sprint(r.summary.Warnings); !strings.Contains(got, "3 of 3 replicates used under 95% of their 10 evaluations") {
		t.Errorf("the warnings are %s", got)
	}
}

// second runs a line in the second of all orders, after starting a process that would outlive the test.
func second(line string) string {
	return `if [ $(wc -l <orders) = 2 ]; then sleep 600 & echo $! $$ >pids; ` + line + "; fi"
}

// runAlone runs an experiment with one job, and checks that the processes in the file pids have ended.
func runAlone(t *testing.T, dir, text string) (pipeline.Summary, error) {
	t.Helper()
	summary, err := run.Run(t.Context(), filepath.Join(dir, "out"), must(must(planText(dir, text))(t).Work("test", ""))(t), run.Options{Options: pipeline.Options{Jobs: 1}})
	for word := range strings.FieldsSeq(string(must(os.ReadFile(filepath.Join(dir, "pids")))(t))) {
		for start := time.Now(); isRunning(must(strconv.Atoi(word))(t)); time.Sleep(time.Millisecond) {
			if time.Since(start) > 10*time.Second {
				t.Fatalf("the process %s is still there", word)
			}
		}
	}
	return summary, err
}

// isRunning takes a zombie, which nobody may be there to reap, for ended.
func isRunning(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(status), ") Z ")
}

func TestAProgramThatFailsLosesOnlyItsReplicate(t *testing.T) {
	for line, want := range map[string]string{
		"echo no walkers >&2; exit 3":                                     "ended without an answer (exit status 3)",
		"echo 50% done":                                                   `printed "50% done", but it is not JSON`,
		`echo '{"evaluate": [0, 1]}'`:                                     "it has neither the shape",
		`echo '{"evaluat": [[0, 1]]}'`:                                    `either "evaluate" or "draws"`,
		`echo '{"evaluate": [[0, NaN]]}'`:                                 `"NaN" is not a finite number`,
		`echo '{"evaluate": [[0, 1, 2]]}'`:                                "point 1 has the length 3, where the target has 2",
		`echo '{"draws": [[[0, 1], [0]]]}'`:                               "in chain 1, point 2 has the length 1",
		`echo '{"draws": [[[0, null]]]}'`:                                 `"null" is not a finite number`,
		`echo '{"draws": [[[0, 1]], []]}'`:                                "make them equally long",
		`echo '{"draws": []}'`:                                            "it has no draws",
		"echo '" + fourPoints + "'; read -r _; echo '" + fourPoints + "'": "asked for 4 more points after 8, which breaks its budget of 10",
	} {
		dir, text := programDir(t, scripted(fourPoints, second(line+"; read -r _"))), fmt.Sprintf(programRace, "evaluations: 10", "timeout: 60")
		summary, err := runAlone(t, dir, text)
		if err != nil || summary.Failures.Count != 1 || !strings.Contains(summary.Failures.First[0], want) {
			t.Errorf("%s gave %v and %v, want %s", line, summary.Failures, err, want)
		}
		if r := runIn(t, dir, text); len(heard[any](t, dir, "orders")) != 4 || len(r.rows("metrics")) != 3*2 {
			t.Errorf("after %s, the next run did not make just the replicate that had failed", line)
		}
	}
}

func TestAProgramThatHangsStopsTheRun(t *testing.T) {
	dir, text := programDir(t, scripted(fourPoints, second("echo thinking >&2; wait"))), fmt.Sprintf(programRace, "evaluations: 10", "timeout: 2")
	if _, err := runAlone(t, dir, text); err == nil || !strings.Contains(err.Error(), "gave no answer in 2 s") || !strings.Contains(err.Error(), "thinking") {
		t.Errorf("got %v", err)
	}
	if runIn(t, dir, strings.Replace(text, "timeout: 2", "timeout: 60", 1)); len(heard[any](t, dir, "orders")) != 4 {
		t.Error("the next run, with a longer timeout, did not go on from the replicate that hung")
	}
}

func TestOnlyAProgramsOwnTimeoutChangesItsResults(t *testing.T) {
	dir := programDir(t, scripted(fourPoints, ""))
	for _, timeout := range []string{"6E+01", "7E+01"} {
		runIn(t, dir, fmt.Sprintf(programRace, "iterations: 4", "settings: {timeout: "+timeout+"}"))
	}
	if orders := len(heard[any](t, dir, "orders")); orders != 6 {
		t.Errorf("the program ran %d replicates, want 3 for each of its settings", orders)
	}

	const model = "targets: {model: {kind: program, command: [sh, mine.sh], version: a, parameters: {x: {}}, timeout: %d}}\nsample: {from: targets, iterations: 4, samplers: {rwm: {covariance: 1}}}"
	dir = programDir(t, `while read -r points; do echo "$points" | sed 's/\[[^][]*\]/0/g'; done`)
	runIn(t, dir, fmt.Sprintf(model, 60))
	if ran := runIn(t, dir, fmt.Sprintf(model, 600)).summary.Ran; ran > 0 {
		t.Errorf("a model's longer timeout ran %d tasks again", ran)
	}
}

func TestAProgramGetsGradients(t *testing.T) {
	dir := programDir(t, scripted(`{"evaluate": [[2, 1], [0, 800]], "gradient": true}`, ""))
	r := runIn(t, dir, strings.Replace(fmt.Sprintf(programRace, "iterations: 4", "timeout: 60"), "estimate,", "gradients,", 1))
	if r.summary.Failures.Count > 0 {
		t.Fatal(r.summary.Failures)
	}
	near(t, "the counts", r.rows("metrics").where(row{"replicate": 0}).numbers("value"), 2, 2)
	gradient := heard[struct{ Gradient [][]float64 }](t, dir, "answers")[0].Gradient
	near(t, "the gradients", append(gradient[0], gradient[1]...), -2, 2-math.E, 0, 0)

	text := "targets: {model: test_counted}\nsample: {from: targets, samplers: {mine: {kind: program, command: [sh, mine.sh]}}}"
	r = runIn(t, programDir(t, scripted(`{"evaluate": [[0, 0, 0, 0]], "gradient": true}`, "")), text)
	if got := fmt.Sprint(r.summary.Failures); !strings.Contains(got, "asked for a gradient, but the target has none") {
		t.Errorf("the failures are %s", got)
	}
}
