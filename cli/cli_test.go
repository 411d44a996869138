package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/pipeline"
)

func TestDuration(t *testing.T) {
	for seconds, want := range map[float64]string{
		0.01: "under 0.1 s", 0.123: "0.1 s", 2.46: "2.5 s", 9.97: "10 s", 99: "99 s", 100: "2 min",
		3590: "1 h 0 min", 5400: "1 h 30 min", 3e5: "3 days",
	} {
		if got := duration(seconds); got != want {
			t.Errorf("duration(%v) = %q, want %q", seconds, got, want)
		}
	}
}

func TestTimeLeftIgnoresCachedWork(t *testing.T) {
	for progress, want := range map[pipeline.Progress]string{
		{Done: 25}:             "30 s left",
		{Done: 60, Reused: 50}: "40 s left",
		{Done: 50, Reused: 50}: "time left unknown",
	} {
		if got := timeLeft(progress, 100, 10*time.Second); got != want {
			t.Errorf("%+v gives %q, want %q", progress, got, want)
		}
	}
}

func TestManyLikeMessagesDoNotHideAnother(t *testing.T) {
	messages := pipeline.Messages{Count: 30}
	for d := range 10 {
		messages.First = append(messages.First, fmt.Sprintf("sample (d=%d am): stuck in %d replicates", d, d))
	}
	messages.First = append(messages.First, "sample (d=1 am): the density is NaN")
	var out strings.Builder
	writeMessages(&out, "warning", messages)
	if text := out.String(); strings.Count(text, "stuck") != maxAlike || !strings.Contains(text, "NaN") || !strings.Contains(text, "and 25 more") {
		t.Errorf("got\n%s", text)
	}
}

func TestExcerptOfALongLine(t *testing.T) {
	line := strings.Repeat("é", 500) + "X\x1b" + strings.Repeat("b", 500)
	lines := strings.Split(excerpt(&config.Error{Line: 7, Column: 501, Excerpt: line}), "\n")
	shown, mark := []rune(lines[0]), strings.Index(lines[1], "^")
	if len(shown) > 150 || shown[mark] != 'X' || shown[mark+1] != ' ' {
		t.Errorf("got\n%s\n%s", lines[0], lines[1])
	}
}

func TestInterruptAbandonsWork(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	err := abandonable(ctx, func() error {
		interrupt()
		<-t.Context().Done()
		return nil
	})
	if code := exit(ctx, io.Discard, err); code != ExitInterrupted {
		t.Errorf("the exit code is %d", code)
	}
}

func TestAnInterruptedCommandWritesNothing(t *testing.T) {
	dir := t.TempDir()
	run := []string{"run", "table", "--set", "sample.replicates=2", "--set", "sample.iterations=110", "--out", dir}
	if code := Run(t.Context(), run, io.Discard, io.Discard); code != ExitDone {
		t.Fatalf("the run's exit code is %d", code)
	}
	before, _ := filepath.Glob(filepath.Join(dir, "*"))
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, args := range [][]string{{"report", dir}, {"gc", dir}, {"compare", dir, dir, "--junit", filepath.Join(dir, "gate.xml")}} {
		code := Run(ctx, args, io.Discard, io.Discard)
		if after, _ := filepath.Glob(filepath.Join(dir, "*")); code != ExitInterrupted || !slices.Equal(after, before) {
			t.Errorf("%s ended with %d and left %v", args[0], code, after)
		}
	}
}
