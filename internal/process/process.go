// Package process runs a user's programs, talks to them in lines, and sees that none outlives the runner.
package process

import (
	"bufio"
	"bytes"
	"errors"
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
	stdin, stdout  *os.File
	reader         *bufio.Reader
	stderr         tail
	exited         chan struct{}
	asked          bool
}

func (c *Command) start() (_ *Process, err error) {
	p := &Process{Command: c, exited: make(chan struct{})}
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
	input, stdin, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdout.Close())
	}
	defer input.Close()
	p.stdin, p.stdout, p.program = stdin, stdout, &exec.Cmd{
		Path: p.path, Args: p.args, Dir: p.folder, Stdin: input, Stdout: theirs, Stderr: &p.stderr, WaitDelay: grace / 10,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Pgid: p.guard.Process.Pid},
	}
	if p.silent {
		p.program.Stdout = p.program.Stderr
	}
	p.program.Env = append(p.program.Environ(), p.env...)
	if err := p.program.Start(); err != nil {
		return errors.Join(err, p.stdin.Close(), stdout.Close())
	}
	p.reader = bufio.NewReaderSize(stdout, 64<<10)
	return nil
}

func (p *Process) wait() {
	_ = p.program.Wait() // ProcessState tells how it ended.
	close(p.exited)
	// A child of the program may still hold the pipe open.
	_ = p.stdout.SetReadDeadline(time.Now().Add(grace / 10))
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
	_, _ = p.stdin.Close(), p.stdout.Close()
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
