package stages

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
)

func (r testRun) replay(selection Selection) (rows int, err error) {
	replay, out := must(NewReplay(r.Folder, selection))(r.t), r.t.TempDir()
	must(run.Run(r.t.Context(), out, must(replay.Work("", ""))(r.t), run.Options{}))(r.t)
	return replay.Check(must(results.Open(out))(r.t))
}

func TestAReplayIsCheckedAgainstTheRun(t *testing.T) {
	r := runStages(t, fmt.Sprintf(faulty, "error", 45))
	for replicate, want := range map[int]int{0: 2, 99: 2, 48: 1} {
		if rows, err := r.replay(Selection{Replicate: replicate}); rows != want || err != nil {
			t.Errorf("replicate %d: %d rows agree, want %d; %v", replicate, rows, want, err)
		}
	}
	unmeasured, _, _ := strings.Cut(fmt.Sprintf(faulty, "none", 45), "metrics:")
	for keep, want := range map[string]int{"draws: true, thin: 3": 10, "draws: true, replicates: 5": 0, "draws: false": 0} {
		if rows, err := runStages(t, strings.Replace(unmeasured, "draws: true", keep, 1)).replay(Selection{Replicate: 70}); rows != want || err != nil {
			t.Errorf("with %s, %d rows agree, want %d; %v", keep, rows, want, err)
		}
	}
	sample := &r.Experiment.Stages[1]
	sample.Settings = regexp.MustCompile(`"rest": ?4`).ReplaceAll(sample.Settings, []byte(`"rest": 4.000000001`))
	if _, err := r.replay(Selection{Replicate: 7}); err == nil || !strings.Contains(err.Error(), "does not come out as in the table") {
		t.Errorf("a sampler that differs in its tenth digit gave %v", err)
	}
}
