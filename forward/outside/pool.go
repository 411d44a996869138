package outside

import (
	"slices"
	"sync"
)

// A pool holds the processes that no block is using, the longest idle first.
type pool struct {
	mutex     sync.Mutex
	processes []*process
}

// idle is shared by all tasks, so that a program starts once for each job and not for each block.
var idle pool

// take returns a process of the command, which the caller puts back or kills. A new
// one replaces an idle one, so a grid of commands never has more processes than jobs.
func (l *pool) take(c *command) (*process, error) {
	p := l.remove(c)
	if p != nil && p.equal(c) {
		return p, nil
	} else if p != nil {
		p.dismiss()
	}
	return c.start()
}

// remove returns a process of the command, or else the longest idle, or nil.
func (l *pool) remove(c *command) *process {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.processes) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(l.processes, func(p *process) bool { return p.equal(c) }))
	p := l.processes[i]
	l.processes = slices.Delete(l.processes, i, i+1)
	return p
}

func (l *pool) put(p *process) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.processes = append(l.processes, p)
}

// Release ends the programs that are kept for later blocks. Call it when a run is over.
func Release() {
	idle.mutex.Lock()
	defer idle.mutex.Unlock()
	var ending sync.WaitGroup
	for _, p := range idle.processes {
		ending.Go(p.dismiss)
	}
	ending.Wait()
	idle.processes = nil
}
