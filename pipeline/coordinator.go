package pipeline

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// lookahead is how many unfinished tasks the coordinator holds beyond those
// that can run, in its search for independent work.
const lookahead = 1024

// state is what the coordinator knows of a task.
type state struct {
	admitted, finished bool
	place              int     // how many tasks were admitted before this one
	missing            int     // unfinished tasks that this one waits for
	dependents         []*Task // tasks that wait for this one
	key                string
	cache              *Cache
	outputs            []layout
	timing             Timing
}

// A coordinator starts every task, from one goroutine: a task that started
// another on a full errgroup would deadlock.
type coordinator struct {
	worker   *worker
	keyer    keyer
	keys     []string
	messages inbox
	times    map[account]Time

	slots      int
	admitted   int
	running    int
	unfinished int
	ready      []*Task
	done       chan outcome
	// first holds the first task with each key, whose outputs its twins share.
	first map[string]*Task
	// latest holds the extendable task of each family that started last.
	latest map[string]*Task
}

type account struct{ group, name string }

type outcome struct {
	task   *Task
	result Result
}

func newCoordinator(w *worker, slots int) *coordinator {
	return &coordinator{
		worker: w,
		keyer:  newKeyer(w.Options),
		times:  map[account]Time{},
		slots:  slots,
		done:   make(chan outcome, slots),
		first:  map[string]*Task{},
		latest: map[string]*Task{},
	}
}

func (c *coordinator) coordinate(ctx context.Context, tasks iter.Seq[*Task]) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1 + c.slots)
	group.Go(func() error {
		full := func() bool { return c.running == c.slots || c.unfinished >= c.slots+lookahead }
		for task := range tasks {
			c.admit(task)
			if err := c.advance(ctx, group, full); err != nil {
				return err
			}
		}
		return c.advance(ctx, group, func() bool { return c.unfinished > 0 })
	})
	return group.Wait()
}

// admit takes on a task, after any of its inputs' tasks that are new.
func (c *coordinator) admit(t *Task) {
	if t.admitted {
		return
	}
	t.admitted, t.place = true, c.admitted
	c.admitted++
	c.unfinished++
	for _, input := range t.inputs {
		c.admit(input.task)
		t.waitFor(input.task)
	}
	if t.missing == 0 {
		c.ready = append(c.ready, t)
	}
}

func (t *Task) waitFor(other *Task) {
	if !other.finished {
		t.missing++
		other.dependents = append(other.dependents, t)
	}
}

// advance starts ready tasks, and waits for running ones for as long as busy holds.
func (c *coordinator) advance(ctx context.Context, group *errgroup.Group, busy func() bool) error {
	for ctx.Err() == nil {
		switch {
		case len(c.done) > 0:
			c.record(<-c.done)
		case len(c.ready) > 0 && c.running < c.slots:
			t := c.ready[0]
			c.ready = c.ready[1:]
			if err := c.start(ctx, group, t); err != nil {
				return &TaskError{t, err}
			}
		case !busy():
			return nil
		default:
			select {
			case o := <-c.done:
				c.record(o)
			case <-ctx.Done():
			}
		}
	}
	return context.Cause(ctx)
}

func (c *coordinator) start(ctx context.Context, group *errgroup.Group, t *Task) error {
	order, err := c.keyer.order(t)
	if err != nil {
		return err
	}
	t.key, t.cache = order.Key, c.worker.cache
	if twin := c.first[t.key]; twin != nil {
		if t.waitFor(twin); twin.finished {
			c.worker.meter.add(Progress{Done: t.Cost, Reused: t.Cost})
			c.finish(t, twin.outputs, twin.timing)
		}
		return nil
	}
	if order.Extendable {
		// Two tasks must not use one family's savepoints at once.
		if other := c.latest[order.Family]; other != nil && !other.finished {
			t.waitFor(other)
			return nil
		}
		c.latest[order.Family] = t
	}
	c.first[t.key] = t
	c.running++
	group.Go(func() error {
		result, err := c.worker.execute(ctx, order, t.Local)
		switch {
		case err == nil:
			c.done <- outcome{t, result}
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		default:
			return &TaskError{t, err}
		}
	})
	return nil
}

func (c *coordinator) record(o outcome) {
	c.running--
	c.keys = append(c.keys, o.task.key)
	a := account{o.task.Group, o.task.Account}
	c.times[a] = Time{a.group, a.name, c.times[a].Seconds + o.result.Seconds, c.times[a].Steps + o.task.Steps}
	c.messages.merge(o.task, o.result.Messages)
	c.finish(o.task, o.result.Outputs, o.result.Timing)
}

func (c *coordinator) finish(t *Task, outputs []layout, timing Timing) {
	t.timing = timing
	c.unfinished--
	for _, dependent := range t.dependents {
		if dependent.missing--; dependent.missing == 0 {
			c.ready = append(c.ready, dependent)
		}
	}
	t.settle(outputs)
}

// settle marks a task as finished, and lets go of all but what its dependents need.
func (t *Task) settle(outputs []layout) {
	t.finished, t.outputs = true, outputs
	t.spec, t.common, t.inputs, t.dependents = nil, nil, nil, nil
}
