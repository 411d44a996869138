package process

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Run runs the command to its end or for so many seconds, with more arguments and no input. All that it
// prints counts as its standard error, whose end the error of a command that fails holds.
func (c *Command) Run(ctx context.Context, seconds float64, more ...string) error {
	whole := *c
	whole.args, whole.silent = slices.Concat(c.args, more), true
	p, err := whole.start()
	if err != nil {
		return fmt.Errorf("%v cannot start: %w", c, err)
	}
	_ = p.stdin.Close() // The program may have gone already.
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		p.Kill()
		return fmt.Errorf("%v did not end in %g s; raise `timeout` if it needs longer%s", c, seconds, p.stderr.report())
	}
	p.Kill()
	if err := context.Cause(ctx); err != nil || p.program.ProcessState.Success() {
		return err
	}
	return fmt.Errorf("%v failed (%v)%s", c, p.program.ProcessState, p.stderr.report())
}
