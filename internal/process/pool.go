package process

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
)

// A pool holds the processes that no block is using, the longest idle first.
type pool struct {
	mutex     sync.Mutex
	processes []*Process
}

// idle is shared by all tasks, so that a program starts once for each job and not for each block.
var idle pool

// Take returns a process of the command, for which the caller then calls Return or Fail. A new
// one replaces an idle one, so a grid of commands never has more processes than jobs.
func (c *Command) Take() (*Process, error) {
	p := idle.remove(c)
	if p != nil && p.equal(c) {
		return p, nil
	} else if p != nil {
		p.dismiss()
	}
	p, err := c.start()
	if errors.Is(err, syscall.ENOEXEC) || errors.Is(err, syscall.ENOENT) {
		return nil, fmt.Errorf("cannot start %v: %w; a script needs a #! line that names an installed interpreter", c, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot start %v: %w", c, err)
	}
	return p, nil
}

// remove returns a process of the command, or else the longest idle, or nil.
func (l *pool) remove(c *Command) *Process {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.processes) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(l.processes, func(p *Process) bool { return p.equal(c) }))
	p := l.processes[i]
	l.processes = slices.Delete(l.processes, i, i+1)
	return p
}

// Return keeps the process for whoever next takes one of its command.
func (p *Process) Return() {
	idle.mutex.Lock()
	defer idle.mutex.Unlock()
	idle.processes = append(idle.processes, p)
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
