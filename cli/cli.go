// Package cli is the runner's command line. A program that registers its own
// targets, samplers or metrics gets all of it with one call:
//
//	func main() { cli.Main() }
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/lanes"
)

// ballast is never touched, so it takes no memory. It counts as live, which keeps
// the garbage collector from running every few megabytes while the heap is small.
var ballast []byte //nolint:unused // It only has to exist.

// Main runs the command in the process's arguments, and exits. SIGINT or SIGTERM
// stops the command in good order; a second one ends the process at once.
func Main() {
	ballast = make([]byte, 24<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command and returns its exit code. Results go to stdout, and
// progress and messages to stderr. Cancelling ctx interrupts the command.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if err := useCPU(); err != nil {
		return exit(ctx, stderr, badUsage(err))
	}
	defer process.Release()
	root := newRoot()
	// Given nil, cobra would read the process's arguments.
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := command.ValidateRequiredFlags()
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = badUsage(fmt.Errorf("%s\nSee %q", strings.TrimSpace(err.Error()), command.CommandPath()+" --help"))
	}
	return exit(ctx, stderr, err)
}

func useCPU() error {
	name := os.Getenv("RUNNER_CPU")
	if name == "" {
		return nil
	}
	if err := lanes.Use(name); err != nil {
		return fmt.Errorf("RUNNER_CPU: %w", err)
	}
	return nil
}

// commands make the subcommands, afresh for each run so that no flag's value outlives it.
var commands []func() *cobra.Command

// register adds a subcommand. Its RunE returns a plain error for exit code 1,
// and one from [withCode] or [badUsage] for another.
func register(command func() *cobra.Command) { commands = append(commands, command) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "runner",
		Short: "Run batches of MCMC experiments",
		Long: `Road Runner runs batches of MCMC experiments and writes the results as Parquet.

Exit codes: 0 done, 1 something failed, 2 bad usage or a bad experiment (nothing
ran), 3 a regression, 130 interrupted. RUNNER_CPU=portable, neon, avx2 or avx512
picks the instruction set; the results are the same.`,
		Example: `  runner run table           run a built-in experiment
  runner init table          copy it to table.yaml, to edit
  runner run table.yaml      run the copy
  runner show outputs/table  list the tables that it wrote`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("runner {{.Version}}\n")
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// arguments checks that a command has at least fewest of the named arguments, and no others.
func arguments(fewest int, names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < fewest:
			return fmt.Errorf("%s is missing; the usage is: %s", names[len(args)], command.UseLine())
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q; the usage is: %s", args[len(names)], command.UseLine())
		default:
			return nil
		}
	}
}
