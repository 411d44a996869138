// Package process runs a user's programs, talks to them in lines, and sees that none outlives the runner.
package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// grace is how long a program has to end by itself, before a harder means is used.
const grace = time.Second

// guardScript runs as the leader of a program's process group. Its input closes
// when the runner ends, even by SIGKILL, and it then takes the group with it.
const guardScript = `trap '' HUP INT TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0`

// A Process is a running program, in a group of its own with all that it starts.
type Process struct {
	*Command
	guard, program *exec.Cmd
	stdin          io.WriteCloser
	stdout         *os.File
	stderr         tail
	// lines is closed at the end of the output, which readErr then explains.
	lines   chan []byte
	readErr error
	exited  chan struct{}
	asked   bool
}

func (c *Command) start() (_ *Process, err error) {
	p := &Process{Command: c, lines: make(chan []byte, 1), exited: make(chan struct{})}
	p.guard = exec.Command("/bin/sh", "-c", guardScript)
	p.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := p.guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.guard.Start(); err != nil {
		return nil, err
	}
	if err := p.launch(); err != nil {
		p.endGroup()
		return nil, err
	}
	go p.read()
	go p.wait()
	return p, nil
}

func (p *Process) launch() error {
	// Wait would close a pipe from StdoutPipe before its last line is read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.stdout, p.program = stdout, &exec.Cmd{
		Path: p.path, Args: p.args, Dir: p.folder, Stdout: theirs, Stderr: &p.stderr, WaitDelay: grace / 10,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pgid: p.guard.Process.Pid},
	}
	if p.silent {
		p.program.Stdout = p.program.Stderr
	}
	p.program.Env = append(p.program.Environ(), p.env...)
	if p.stdin, err = p.program.StdinPipe(); err == nil {
		err = p.program.Start()
	}
	if err != nil {
		return errors.Join(err, stdout.Close())
	}
	return nil
}

func (p *Process) read() {
	defer close(p.lines)
	scanner := bufio.NewScanner(p.stdout)
	scanner.Buffer(nil, p.maxLine)
	for scanner.Scan() {
		if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	p.readErr = scanner.Err()
}

func (p *Process) wait() {
	_ = p.program.Wait() // ProcessState tells how it ended.
	close(p.exited)
	// A child of the program may still hold the pipe open.
	_ = p.stdout.SetReadDeadline(time.Now().Add(grace / 10))
}

// Fresh reports whether the process has yet to be asked, so that its next answer waits for it to start.
func (p *Process) Fresh() bool { return !p.asked }

// Ask sends a line and returns the next one, for which it waits so many seconds.
// After an error, the process is of no more use: call [Process.Fail].
func (p *Process) Ask(ctx context.Context, request []byte, seconds float64) ([]byte, error) {
	// Taking a stray line for the answer would pair every later point with another's density.
	if len(p.lines) > 0 {
		return nil, fmt.Errorf("printed %q unasked; print one line for each request, and all else to standard error", Excerpt(<-p.lines))
	}
	p.asked = true
	// The write blocks if the program does not read. If it fails, the output tells why.
	go func() { _, _ = p.stdin.Write(append(request, '\n')) }()
	select {
	case line, open := <-p.lines:
		if !open {
			return nil, p.silence()
		}
		return line, nil
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return nil, fmt.Errorf("%w, and see that it ends each answer with a newline and flushes it", Overdue(seconds))
	case <-ctx.Done():
		return nil, context.Cause(ctx)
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

// silence says why the output has ended.
func (p *Process) silence() error {
	switch {
	case errors.Is(p.readErr, bufio.ErrTooLong):
		return fmt.Errorf("printed a line of more than %d bytes", p.maxLine)
	case p.endsInTime():
		return fmt.Errorf("ended without an answer (%v); it must answer line after line until its input ends", p.program.ProcessState)
	default:
		return errors.New("closed its standard output without an answer")
	}
}

func (p *Process) endsInTime() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(grace):
		return false
	}
}

// dismiss ends the program's input, so that it can finish in its own way.
func (p *Process) dismiss() {
	_ = p.stdin.Close() // The program may have gone already.
	p.endsInTime()
	p.Kill()
}

// Kill ends the group. SIGTERM comes first, for a launcher such as mpirun to pass on.
func (p *Process) Kill() {
	_ = syscall.Kill(-p.guard.Process.Pid, syscall.SIGTERM)
	p.endsInTime()
	p.endGroup()
	_ = p.program.Process.Kill() // It may have left the group.
	<-p.exited
	_ = p.stdout.Close()
	for open := true; open; {
		_, open = <-p.lines
	}
}

// endGroup cannot hit a stranger: the group's number stays taken until the guard is reaped.
func (p *Process) endGroup() {
	_ = syscall.Kill(-p.guard.Process.Pid, syscall.SIGKILL)
	_ = p.guard.Wait()
}

// A tail keeps the end of a program's standard error. Read it only after the program has exited.
type tail struct{ text []byte }

func (t *tail) Write(text []byte) (int, error) {
	const length = 4096
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-length):]
	return len(text), nil
}

func (t *tail) report() string {
	text := bytes.TrimSpace(t.text)
	if len(text) == 0 {
		return ""
	}
	return "\nits standard error ends:\n  " + strings.ReplaceAll(printable(text), "\n", "\n  ")
}
