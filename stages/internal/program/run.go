package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// A replicate is one exchange with the program, from its order to its draws.
type replicate struct {
	spec
	job     *pipeline.Job
	density density
	// evaluations counts the points that the program has asked about, and gradients those that had one.
	evaluations, gradients int
	// took is the time of the exchange, without that which the program took to start.
	took time.Duration
}

// run fails the replicate for most troubles. It stops the whole run if the model
// is at fault or the program hangs, since each further replicate would wait as long.
func run(ctx context.Context, job *pipeline.Job, s spec) error {
	target, err := s.Target.Build(job)
	if err != nil {
		return err
	}
	command, err := s.Sampler.command()
	if err != nil {
		return err
	}
	defer command.Use()()
	r := &replicate{spec: s, job: job, density: density{
		target: target, traits: forward.TraitsOf(target), replicate: s.Target.Replicates(chains.Range{First: s.Replicate, Count: 1}), batches: map[int]*batch{},
	}}
	defer r.density.close()
	states, err := r.sample(ctx, command)
	_, broken := errors.AsType[*forward.Fault](err)
	_, hung := errors.AsType[process.Overdue](err)
	switch {
	case err == nil:
		return r.write(states)
	case broken || hung || ctx.Err() != nil:
		return err
	}
	job.Fail(fmt.Errorf("replicate %d failed after %d evaluations: %w", s.Replicate, r.evaluations, err))
	failures := table.NewWriter(job.Output(results.Failures), chains.FailureColumns)
	failures.Row(s.Replicate, r.evaluations, err.Error())
	return failures.Close()
}

// sample returns the states of each of the program's chains: a row for the log density and each variable, and a lane for each draw.
func (r *replicate) sample(ctx context.Context, command *process.Command) (states []*lanes.Mat, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panics.Error(cause)
		}
	}()
	line, err := r.order()
	if err != nil {
		return nil, err
	}
	draws, err := r.converse(ctx, command, line)
	for i := 0; i < len(draws) && err == nil; i++ {
		states = append(states, nil)
		states[i], err = r.constrain(draws[i])
	}
	return states, err
}

// order returns the first line. Its starts are those that the runner's own samplers have in this replicate.
func (r *replicate) order() ([]byte, error) {
	block, err := samplers.NewBlock(r.density.target, r.density.replicate, r.Starts)
	if err != nil {
		return nil, err
	}
	defer block.Close()
	block.Unconstrain()
	u := block.Mat(1)
	block.Streams("program", 0).Uniforms(u)
	// Every language's generator takes a seed of 31 bits.
	o := order{Seed: int(u.Row(0)[0] * math.MaxInt32), Settings: process.Options{}}
	if r.Sampler.Settings != nil {
		o.Settings = r.Sampler.Settings
	}
	for _, c := range block.Chains {
		o.Starts = append(o.Starts, c.X.Flat())
	}
	if r.Budget {
		o.Evaluations = r.Length
	} else {
		o.Iterations = r.Length
	}
	if !r.Budget || r.BurnIn != r.Length/2 {
		o.BurnIn = &r.BurnIn
	}
	return json.Marshal(o)
}

// converse sends the order, and answers requests until the draws come.
func (r *replicate) converse(ctx context.Context, command *process.Command, line []byte) (draws []points, err error) {
	p, err := command.Take()
	if err != nil {
		return nil, &forward.Fault{Err: err}
	}
	// In the middle of a replicate, a process is of no use to the next.
	finished := false
	defer func() {
		if finished {
			p.Return()
		} else if _, ours := errors.AsType[targetError](err); ours || err == nil {
			p.Kill()
		} else {
			err = p.Fail(err, line)
		}
	}()
	dimension, start := forward.SpaceOf(r.density.target).Dimension(), time.Now()
	for {
		fresh := p.Fresh()
		reply, err := p.Ask(ctx, line, float64(r.Sampler.Timeout))
		if err != nil {
			return nil, err
		}
		m, err := readMessage(reply, dimension)
		switch {
		case err != nil:
			return nil, fmt.Errorf("printed %q, but %w", process.Excerpt(reply), err)
		case m.Draws != nil && len(m.Draws[0]) > r.Length:
			return nil, fmt.Errorf("gave %d draws of each chain, though the run has the length %d", len(m.Draws[0]), r.Length)
		case m.Draws != nil:
			r.took, finished = time.Since(start), true
			return m.Draws, nil
		case fresh:
			start = time.Now()
		}
		if line, err = r.answer(m, line); err != nil {
			return nil, err
		}
	}
}

// answer charges a request, and returns the line that answers it in the room of the last one. After an error it returns that one.
func (r *replicate) answer(request message, last []byte) ([]byte, error) {
	count := len(request.Evaluate)
	if r.Budget && r.evaluations+count > r.Length {
		return last, fmt.Errorf("asked for %d more points after %d, which breaks its budget of %d evaluations; starting points count too", count, r.evaluations, r.Length)
	}
	a, err := r.density.answer(request)
	if err != nil {
		return last, err
	}
	if r.evaluations += count; request.Gradient {
		r.gradients += count
	}
	return a.appendTo(last[:0]), nil
}

// constrain returns the states of a chain's draws.
func (r *replicate) constrain(draws points) (*lanes.Mat, error) {
	all, done := lanes.NewMat(1+len(r.density.target.Variables()), len(draws)), 0
	return all, r.density.inBatches(draws, func(b *batch, count int) error {
		states, err := r.density.states(b)
		for row := 0; row < all.Rows() && err == nil; row++ {
			copy(all.Row(row)[done:], states.Row(row)[:count])
		}
		done += count
		return err
	})
}

// iterations numbers so many draws. They are spread evenly after the burn-in or, if there are too many for that, end at the end.
func (r *replicate) iterations(draws int) []int64 {
	span := max(r.Length-r.BurnIn, draws)
	iterations := make([]int64, draws)
	for i := range iterations {
		iterations[i] = int64(r.Length - span + ((i+1)*span+draws-1)/draws)
	}
	return iterations
}

func (r *replicate) write(states []*lanes.Mat) error {
	iterations := r.iterations(states[0].Width())
	steps := len(states) * r.Length
	if r.Budget {
		steps = r.evaluations
	}
	r.job.AddTiming(pipeline.Timing{Own: r.took, Wall: true, Repeats: 1, Steps: int64(steps)})
	if d := r.density; d.undefined > 0 {
		r.job.Warn(fmt.Sprintf("in replicate %d the log density was NaN at %d points, which passed for a density of 0; one was %s", r.Replicate, d.undefined, d.firstUndefined))
	}
	out := table.NewWriter(r.job.Output(chains.Given), append(chains.DrawColumns(r.density.target), chains.Evaluations.Field(), chains.Gradients.Field()))
	for i, chain := range states {
		column.Replicate.Repeat(out, int64(r.Replicate), len(iterations))
		column.Chain.Repeat(out, int64(i+1), len(iterations))
		column.Iteration.Append(out, iterations...)
		column.LogDensity.Append(out, chain.Row(0)...)
		for v, name := range r.density.target.Variables() {
			table.Float(name).Append(out, chain.Row(1+v)...)
		}
		chains.Evaluations.Append(out, r.accrued(r.evaluations, iterations)...)
		chains.Gradients.Append(out, r.accrued(r.gradients, iterations)...)
	}
	return out.Close()
}

// accrued shares a total out over the run, as if it grew evenly.
func (r *replicate) accrued(total int, iterations []int64) []float64 {
	counts := make([]float64, len(iterations))
	for i, t := range iterations {
		counts[i] = math.Round(float64(total) * (float64(t) / float64(r.Length)))
	}
	return counts
}
