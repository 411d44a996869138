package outside

import (
	"sync"
	"time"
)

// A pace tells from a model's settings and its times so far how to send it points. That changes no result.
type pace struct {
	// declared is the setting `seconds`.
	declared float64

	mutex sync.Mutex
	// alone times the requests of one point, and together those of several.
	alone, together timing
}

type timing struct {
	points int
	time   time.Duration
}

func (t timing) perPoint() time.Duration { return t.time / time.Duration(max(t.points, 1)) }

// A model is slow if it is said to take declaredSlow seconds for a point, or is seen to take seenSlow.
const declaredSlow, seenSlow = 1e-3, 10 * time.Millisecond

func (p *pace) add(points int, took time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	t := &p.together
	if points == 1 {
		t = &p.alone
	}
	t.points, t.time = t.points+points, t.time+took
}

// singly reports whether each point should be a request of its own. A program that works on whole
// arrays is best left with them, and shows that by taking much longer for a point that comes alone.
func (p *pace) singly() bool {
	if p.declared >= declaredSlow {
		return true
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	all := timing{p.alone.points + p.together.points, p.alone.time + p.together.time}
	vectorised := p.together.points > 0 && p.alone.perPoint() > 2*p.together.perPoint()
	return all.perPoint() >= seenSlow && !vectorised
}
