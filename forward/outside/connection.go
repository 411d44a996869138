package outside

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A connection gets one block's answers from a model. If that is slow, the points go to the
// idle jobs side by side, and the host's journal takes each answer as it arrives.
type connection struct {
	expectation
	key       string
	evaluator evaluator
	pace      *pace
	host      forward.Host
	// noise has a stream for each lane of a noisy model, which moves on only when that lane asks.
	noise   []*lanes.Streams
	uniform *lanes.Mat
	// last holds the latest answers, if they came with their gradients.
	last [][]float64
}

// A question is one lane's point, and where its answer goes.
type question struct {
	point coordinates
	seed  int32
	// sensitivity is set if the question is about the gradient.
	sensitivity []float64
	answer      *[]float64
}

// Predict implements [formula.Connection].
func (c *connection) Predict(points [][]float64) (answers [][]float64, err error) {
	if answers, err = c.answer(points, nil); !c.withGradient {
		return answers, err
	}
	c.last = slices.Clone(answers)
	for lane, answer := range answers {
		answers[lane] = answer[:min(len(answer), c.size)]
	}
	return answers, err
}

// answer asks about the points that are not nil, and with sensitivities about their gradients.
func (c *connection) answer(points, sensitivities [][]float64) (answers [][]float64, err error) {
	answers = make([][]float64, len(points))
	open, room := make([]question, 0, len(points)), []byte(nil)
	for lane, point := range points {
		if point == nil {
			continue
		}
		q := question{point: point, seed: c.seed(lane), answer: &answers[lane]}
		if sensitivities != nil {
			q.sensitivity = sensitivities[lane]
		}
		room = c.spell(room[:0], q)
		if recalled := c.host.Recall(room); recalled != nil {
			answers[lane] = make([]float64, len(recalled)/8)
			copy(state.Bytes(answers[lane]), recalled)
		} else {
			open = append(open, q)
		}
	}
	switch {
	case len(open) == 0:
	case len(open) > 1 && (len(open)*c.size > maxOutputs || c.pace.singly()):
		err = c.askSideBySide(open)
	default:
		err = c.ask(c.host.Context(), open)
	}
	if err != nil {
		return nil, &forward.Fault{Err: err}
	}
	return answers, nil
}

// seed lies from 1 to 2³¹-1, which the generators of R, NumPy, MATLAB and C all take. It is 0 without noise.
func (c *connection) seed(lane int) int32 {
	if c.noise == nil {
		return 0
	}
	c.noise[lane].Uniforms(c.uniform)
	return 1 + int32(c.uniform.Flat()[0]*(math.MaxInt32-1))
}

// spell appends all that an answer depends on within one task.
func (c *connection) spell(text []byte, q question) []byte {
	text = append(append(text, c.name...), 0)
	text = append(binary.LittleEndian.AppendUint32(text, uint32(q.seed)), state.Bytes(q.point)...)
	return append(text, state.Bytes(q.sensitivity)...)
}

// askSideBySide shares the questions out among the task's own job and those that it can borrow.
func (c *connection) askSideBySide(questions []question) error {
	group, ctx := errgroup.WithContext(c.host.Context())
	var taken atomic.Int64
	work := func() error {
		for i := taken.Add(1); int(i) <= len(questions) && ctx.Err() == nil; i = taken.Add(1) {
			if err := c.ask(ctx, questions[i-1:i]); err != nil {
				return err
			}
		}
		return context.Cause(ctx)
	}
	group.Go(work)
	for range len(questions) - 1 {
		giveBack, idle := c.host.Borrow()
		if !idle {
			break
		}
		group.Go(func() error {
			defer giveBack()
			return work()
		})
	}
	return group.Wait()
}

// worthRecording is the least time that a request must have taken for its answers to be journalled.
const worthRecording = time.Millisecond

// ask sends the questions as one request.
func (c *connection) ask(ctx context.Context, questions []question) error {
	b := batch{Points: make([]coordinates, len(questions))}
	for i, q := range questions {
		if b.Points[i] = q.point; c.noise != nil {
			b.Seeds = append(b.Seeds, q.seed)
		}
		if q.sensitivity != nil {
			b.sensitivities = append(b.sensitivities, q.sensitivity)
		}
	}
	sent := time.Now()
	answers, started, err := c.evaluator.evaluate(ctx, b)
	if err != nil {
		return c.blame(c.key, err)
	}
	took := time.Since(sent)
	if !started {
		c.pace.add(len(questions), took)
	}
	for i, q := range questions {
		if *q.answer = answers[i]; took >= worthRecording && err == nil {
			err = c.host.Record(c.spell(nil, q), state.Bytes(answers[i]))
		}
	}
	return err
}

// Code implements [state.Value].
func (c *connection) Code(coder *state.Coder) {
	for _, noise := range c.noise {
		coder.Values(noise)
	}
}

// Close implements [io.Closer].
func (c *connection) Close() error {
	c.evaluator.close()
	return nil
}
