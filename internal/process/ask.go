package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"
)

// Fresh reports whether the process has yet to be asked, so that its next answer waits for it to start.
func (p *Process) Fresh() bool { return !p.asked }

// smallRequest is how many bytes any pipe takes without being read.
const smallRequest = 4096

// Ask sends a line and returns the next one, for which it waits so many seconds. The answer lasts until
// the next call. After an error, the process is of no more use: call [Process.Fail].
//
// It waits in the caller's goroutine, since waking others would double the cost of a cheap exchange.
func (p *Process) Ask(ctx context.Context, request []byte, seconds float64) ([]byte, error) {
	// Taking a stray line for the answer would pair every later point with another's density.
	if stray := p.unasked(); len(stray) > 0 {
		return nil, fmt.Errorf("printed %q unasked; print one line for each request, and all else to standard error", Excerpt(stray))
	}
	p.asked = true
	timer, stop := time.AfterFunc(time.Duration(seconds*float64(time.Second)), p.interrupt), context.AfterFunc(ctx, p.interrupt)
	// If the write fails, the output tells why. A program may print while it reads a long request.
	if request = append(request, '\n'); len(request) <= smallRequest {
		_, _ = p.stdin.Write(request)
	} else {
		go func(own []byte) { _, _ = p.stdin.Write(own) }(bytes.Clone(request))
	}
	line, err := p.readLine()
	switch inTime, running := timer.Stop(), stop(); {
	case !running:
		return nil, context.Cause(ctx)
	case !inTime:
		return nil, fmt.Errorf("%w, and see that it ends each answer with a newline and flushes it", Overdue(seconds))
	case err != nil:
		return nil, p.silence(err)
	}
	return line, nil
}

// interrupt ends the wait for the program.
func (p *Process) interrupt() {
	_ = p.stdin.SetWriteDeadline(time.Now()) // Either pipe may have been closed.
	_ = p.stdout.SetReadDeadline(time.Now())
}

// unasked returns the start of what the program has printed since its last answer, without waiting.
func (p *Process) unasked() []byte {
	buffered, _ := p.reader.Peek(p.reader.Buffered())
	if stray := bytes.TrimSpace(buffered); len(stray) > 0 || !p.asked {
		return stray
	}
	var waiting [256]byte
	n := 0
	if pipe, err := p.stdout.SyscallConn(); err == nil {
		// The pipe does not block, and reading a line shows any trouble with it.
		_ = pipe.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), waiting[:]) })
	}
	return bytes.TrimSpace(waiting[:max(n, 0)])
}

// readLine returns the next line that is not blank. The last needs no newline.
func (p *Process) readLine() ([]byte, error) {
	var long []byte
	for {
		part, err := p.reader.ReadSlice('\n')
		if more := errors.Is(err, bufio.ErrBufferFull); len(long)+len(part) > p.maxLine {
			return nil, bufio.ErrTooLong
		} else if more || long != nil {
			if long = append(long, part...); more {
				continue
			}
			part, long = long, nil
		}
		if line := bytes.TrimSpace(part); len(line) > 0 {
			return line, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// Overdue is the error of another process that was silent for so many seconds.
type Overdue float64

func (o Overdue) Error() string {
	return fmt.Sprintf("gave no answer in %g s; raise `timeout` if it needs longer", float64(o))
}

// Fail kills the process. Its error names the command, the cause, the last request and the end of the standard error.
func (p *Process) Fail(cause error, request []byte) error {
	p.Kill()
	return fmt.Errorf("%v %w\nit was sent: %s%s", p.Command, cause, Excerpt(request), p.stderr.report())
}

// silence says why no line could be read.
func (p *Process) silence(err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("printed a line of more than %d bytes", p.maxLine)
	case p.endsInTime():
		return fmt.Errorf("ended without an answer (%v); it must answer line after line until its input ends", p.program.ProcessState)
	default:
		return errors.New("closed its standard output without an answer")
	}
}
