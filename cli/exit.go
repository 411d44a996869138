package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/run"
)

// The exit codes.
const (
	ExitDone        = 0
	ExitFailed      = 1
	ExitUsage       = 2 // bad usage or a bad experiment; nothing ran
	ExitRegression  = 3
	ExitInterrupted = 130
)

type codedError struct {
	code int
	error
}

func (e codedError) Unwrap() error { return e.error }

// withCode gives err an exit code. A nil err stays nil.
func withCode(code int, err error) error {
	if err == nil {
		return nil
	}
	return codedError{code, err}
}

// badUsage marks an error that was found before any work started.
func badUsage(err error) error { return withCode(ExitUsage, err) }

// abandonable runs work that takes no context and has nothing to clean up, and
// stops waiting for it when the command is interrupted.
func abandonable(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// exit prints err, once, and returns its exit code.
func exit(ctx context.Context, stderr io.Writer, err error) int {
	if err == nil {
		return ExitDone
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "runner: interrupted")
		return ExitInterrupted
	}
	if located, ok := errors.AsType[*config.Error](err); ok {
		fmt.Fprintf(stderr, "%s\n%s", redact.Credentials(err.Error()), excerpt(located))
	} else {
		fmt.Fprintln(stderr, "runner:", redact.Credentials(err.Error()))
	}
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	return ExitFailed
}

// excerptReach is how many characters an excerpt shows on each side of the fault.
const excerptReach = 70

// excerpt shows the line that an error points at, with a mark under its column.
func excerpt(err *config.Error) string {
	line := []rune(strings.Map(printable, redact.Credentials(err.Excerpt)))
	if len(line) == 0 {
		return ""
	}
	column := min(err.Column-1, len(line))
	from, to := max(0, column-excerptReach), min(len(line), column+excerptReach)
	number := strconv.Itoa(err.Line)
	return fmt.Sprintf("  %s | %s\n  %*s | %*s\n", number, string(line[from:to]), len(number), "", column-from+1, "^")
}

// printable keeps a file's control characters from reaching the terminal.
func printable(r rune) rune {
	if !strconv.IsPrint(r) {
		return ' '
	}
	return r
}

// refusal marks the error of a folder that cannot take the run as bad usage.
func refusal(err error) error {
	if _, refused := errors.AsType[run.RefusedError](err); refused {
		return badUsage(err)
	}
	return err
}
