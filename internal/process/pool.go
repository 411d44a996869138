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
	// inUse has an entry for each call of [Command.Use] that is not yet done.
	inUse []*Command
}

// idle is shared by all tasks, so that a program starts once for each job and not for each block.
var idle pool

// Take returns a process of the command, for which the caller then calls Return or Fail. A new
// one replaces an idle one of a command that is not in use, so a grid of commands piles none up.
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

// Use keeps other commands from replacing the idle processes of this one, until done is called.
func (c *Command) Use() (done func()) {
	idle.mutex.Lock()
	defer idle.mutex.Unlock()
	idle.inUse = append(idle.inUse, c)
	return sync.OnceFunc(func() {
		idle.mutex.Lock()
		defer idle.mutex.Unlock()
		i := slices.Index(idle.inUse, c)
		idle.inUse = slices.Delete(idle.inUse, i, i+1)
	})
}

// remove returns the process of the command that was last busy, or else the longest idle of a command that is not in use, or nil.
func (l *pool) remove(c *Command) *Process {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	i := len(l.processes) - 1
	for i >= 0 && !l.processes[i].equal(c) {
		i--
	}
	if i < 0 {
		i = slices.IndexFunc(l.processes, func(p *Process) bool { return !slices.ContainsFunc(l.inUse, p.equal) })
	}
	if i < 0 {
		return nil
	}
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
