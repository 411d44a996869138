package chains

import (
	"math"
	"testing"
	"time"
)

// A pretendThread has clocks that move only when it is told to work or to wait.
type pretendThread struct{ cpu, wall time.Duration }

func (p *pretendThread) work(d time.Duration) { p.cpu, p.wall = p.cpu+d, p.wall+d }

func (p *pretendThread) clock(hand *time.Duration, cost time.Duration) clock {
	return newClock(func() time.Duration { p.work(cost); return *hand })
}

func TestStopwatchTakesTheSamplersTimeAlone(t *testing.T) {
	const steps, move, search = 200_000, time.Microsecond, 100 * time.Millisecond
	for name, load := range map[string]struct {
		watch, spill, descheduled time.Duration
		thin                      int
	}{
		"totals":       {watch: 100, thin: 1},
		"thinned":      {watch: 2000, thin: 10},
		"dear metric":  {watch: 40 * time.Microsecond, thin: 1},
		"spooled":      {watch: 500, spill: 10 * time.Millisecond, thin: 1},
		"busy machine": {watch: 500, descheduled: 8 * time.Millisecond, thin: 1},
	} {
		p := &pretendThread{}
		s := startStopwatch(p.clock(&p.cpu, 1500), p.clock(&p.wall, 50))
		start, worked := p.cpu, time.Duration(0)
		work := func(d time.Duration) {
			const slice = 4 * time.Millisecond
			for range (worked+d)/slice - worked/slice {
				p.wall += load.descheduled
			}
			worked += d
			p.work(d)
		}
		for step := range steps {
			probing := s.probing()
			if probing {
				s.begin()
			}
			if work(move); step == 777 {
				work(search)
			}
			if probing {
				s.moved()
			}
			if step%load.thin == 0 {
				work(load.watch)
			}
			if step%5000 == 0 {
				resume := s.pause()
				work(load.spill)
				resume()
			}
			if probing {
				s.watched()
			}
		}
		if got, want := s.read(), steps*move+search; math.Abs(got.Seconds()/want.Seconds()-1) > 0.05 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if clocks := p.cpu - start - worked; clocks > worked/200 {
			t.Errorf("%s: the clocks took %v beside %v of work", name, clocks, worked)
		}
	}
}
