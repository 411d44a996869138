package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
)

// asked lists the numbers whose squares were computed.
var asked []int

var squaresKind = Register("squares", func(_ context.Context, job *Job, last int) error {
	for i := 1; i <= last; i++ {
		question := fmt.Append(nil, i)
		answer := job.Recall(question)
		if i == stopAt {
			return errors.New("stopped")
		} else if answer == nil {
			asked, answer = append(asked, i), fmt.Append(nil, i*i, " ")
			if err := job.Record(question, answer); err != nil {
				return err
			}
		}
		fmt.Fprintf(job.Output("out"), "%s", answer)
	}
	return nil
})

func TestAResumedTaskRecallsTheAnswersThatCanBeTrusted(t *testing.T) {
	for name, c := range map[string]struct {
		before, after Options
		// cut is the number of bytes that the journal loses.
		cut   int64
		again []int
	}{
		"resumed":            {again: []int{4, 5}},
		"cut short":          {cut: 3, again: []int{3, 4, 5}},
		"forced":             {after: Options{Force: true, Round: "a"}, again: []int{1, 2, 3, 4, 5}},
		"forced and resumed": {before: Options{Force: true, Round: "a"}, after: Options{Force: true, Round: "a"}, again: []int{4, 5}},
	} {
		cache, task := newCache(t), squaresKind.Task(5)
		stopAt = 4
		if _, err := Run(t.Context(), cache, slices.Values([]*Task{squaresKind.Task(5)}), c.before); err == nil {
			t.Fatal("the task did not stop")
		}
		info, err := os.Stat(savedFiles(cache)[0])
		must(t, err)
		must(t, os.Truncate(savedFiles(cache)[0], info.Size()-c.cut))
		asked, stopAt = nil, 0
		run(t, cache, c.after, task)
		if got := contents(t, task.Output("out")); got != "1 4 9 16 25 " || !slices.Equal(asked, c.again) || savedFiles(cache) != nil {
			t.Errorf("%s: got %q by asking %v, and %v are left", name, got, asked, savedFiles(cache))
		}
	}
}

var borrowKind = Register("borrow", func(_ context.Context, job *Job, _ struct{}) error {
	for giveBack, ok := job.Borrow(); ok; giveBack, ok = job.Borrow() {
		defer giveBack()
		fmt.Fprint(job.Output("out"), "+")
	}
	return nil
})

func TestATaskCanBorrowTheIdleJobs(t *testing.T) {
	task := borrowKind.Task(struct{}{})
	if run(t, newCache(t), Options{Jobs: 4}, task); contents(t, task.Output("out")) != "+++" {
		t.Errorf("a lone task on 4 jobs borrowed %q", contents(t, task.Output("out")))
	}
}
