package chains

import (
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/roadrunner/roadrunner/state"
)

// A stopwatch takes the sampler's own time in a block, without that of what watches it.
//
// The thread's CPU clock costs as much to read as a whole step, so it is read once a lap.
// The wall clock is cheaper, and splits a few random steps of the lap, the probes, into
// moving and watching. The lap's time is then shared out as that of the probes was.
type stopwatch struct {
	// lapClock is the thread's CPU clock, and probeClock the wall clock.
	lapClock, probeClock clock

	// own is the sampler's time in the finished laps.
	own time.Duration
	// lapStart is by lapClock. lapDue and mark are by probeClock.
	lapStart, lapDue, mark time.Duration
	// gap counts the steps from the last probe to the next, and wait those still to come.
	gap, wait int
	// last is the latest probe, and lap the sum of the probes, each for the steps of its gap.
	last, lap split
}

type split struct{ moving, watching time.Duration }

// These keep the cost of each clock near 0.2%.
const (
	probeEvery = 75 * time.Microsecond
	lapLength  = time.Millisecond
)

// A clock has what it costs to read, which every interval includes once.
type clock struct {
	now  func() time.Duration
	cost time.Duration
}

func newClock(now func() time.Duration) clock {
	cost := time.Duration(math.MaxInt64)
	for range 32 {
		start := now()
		cost = min(cost, now()-start)
	}
	return clock{now, cost}
}

var wallClock = sync.OnceValue(func() clock {
	origin := time.Now()
	return newClock(func() time.Duration { return time.Since(origin) })
})

// threadClock is for a goroutine that is locked to its thread. Its coroutines run on that thread too.
var threadClock = sync.OnceValue(func() clock {
	return newClock(func() time.Duration {
		var t unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) // Linux and macOS both have this clock.
		return time.Duration(t.Nano())
	})
})

// startStopwatch counts all time as the sampler's until the first step.
func startStopwatch(lapClock, probeClock clock) *stopwatch {
	return &stopwatch{lapClock: lapClock, probeClock: probeClock, lapStart: lapClock.now(), gap: 1, wait: 1}
}

// probing counts a step. If it is a probe, the caller calls begin, moved and watched around its two parts.
func (s *stopwatch) probing() bool {
	s.wait--
	return s.wait == 0
}

func (s *stopwatch) begin() { s.mark = s.probeClock.now() }
func (s *stopwatch) moved() { s.last.moving = s.sinceMark() }

func (s *stopwatch) watched() {
	s.last.watching = s.sinceMark()
	s.credit(s.gap)
	if s.mark >= s.lapDue {
		s.endLap()
	}
	// A fixed gap could keep time with the thinning, or with a sampler's own period.
	s.gap = 1 + rand.IntN(1+int(2*probeEvery/max(s.last.moving+s.last.watching, s.probeClock.cost, 1)))
	s.wait = s.gap
}

func (s *stopwatch) sinceMark() time.Duration {
	start := s.mark
	s.mark = s.probeClock.now()
	return max(s.mark-start-s.probeClock.cost, 0)
}

func (s *stopwatch) credit(steps int) {
	s.lap.moving += time.Duration(steps) * s.last.moving
	s.lap.watching += time.Duration(steps) * s.last.watching
}

func (s *stopwatch) endLap() {
	now := s.lapClock.now()
	took, expected := now-s.lapStart, s.lap.moving+s.lap.watching
	// A lap that took far longer than its probes say held a rare step, such as a search
	// for modes. That is the sampler's, since the watchers pause for theirs.
	watching := float64(min(took, 2*expected)) * float64(s.lap.watching) / float64(max(expected, 1))
	s.own += max(took-time.Duration(watching), 0)
	s.lapStart, s.lapDue, s.lap = now, s.mark+lapLength, split{}
}

// read returns the sampler's time so far, and makes the next step a probe.
// Call it between steps, and wherever the steps' cost is about to change.
func (s *stopwatch) read() time.Duration {
	s.credit(s.gap - s.wait)
	s.endLap()
	s.gap, s.wait = 1, 1
	return s.own
}

// pause leaves out all time until resume is called. It is for rare work that is not the sampler's.
func (s *stopwatch) pause() (resume func()) {
	probe, lap := s.probeClock.now(), s.lapClock.now()
	return func() {
		s.lapStart += s.lapClock.now() - lap + s.lapClock.cost
		s.mark += s.probeClock.now() - probe
	}
}

// Code implements [state.Value], so that a resumed block counts the time that it took before.
func (s *stopwatch) Code(c *state.Coder) {
	nanoseconds := int(s.own)
	c.Ints(&nanoseconds)
	s.own = time.Duration(nanoseconds)
}
