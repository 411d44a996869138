package outside

import (
	"context"
	"sync"
	"time"

	"github.com/roadrunner/roadrunner/internal/process"
)

// A queue follows the requests that this process has open at one server. The reference
// servers take one at a time, and the wait for its turn is not a request's fault.
type queue struct {
	mutex sync.Mutex
	// most is the greatest number that have been open at once.
	open, most int
	// moved is when a request last ended in time.
	moved time.Time
}

var queues sync.Map

func queueAt(url URL) *queue {
	q, _ := queues.LoadOrStore(url, new(queue))
	return q.(*queue)
}

// join returns the context of a request, and the function to call when that has ended.
// The context ends once the server has been silent for so many seconds, or the
// request has waited that long for each that may have come before it.
func (q *queue) join(ctx context.Context, seconds float64) (_ context.Context, leave func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.open++
	q.most = max(q.most, q.open)

	ctx, cancel := context.WithCancelCause(ctx)
	sent, timeout := time.Now(), time.Duration(seconds*float64(time.Second))
	var timer *time.Timer
	timer = time.AfterFunc(timeout, func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		if left := timeout - time.Since(q.moved); left > 0 && int(time.Since(sent)/timeout) < q.most && ctx.Err() == nil {
			timer.Reset(left)
		} else {
			cancel(process.Overdue(seconds))
		}
	})
	return ctx, func() {
		q.mutex.Lock()
		defer q.mutex.Unlock()
		if q.open--; ctx.Err() == nil {
			q.moved = time.Now()
		}
		timer.Stop()
		cancel(nil)
	}
}
