package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/stages"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	r := request{jobs: 1}
	command := &cobra.Command{
		Use:   "check EXPERIMENT",
		Short: "Test an experiment's samplers for invariance, and for the same bits at any width",
		Long: `Test each of an experiment's samplers, with its settings and chains, on a small
target whose truth is known. Frozen after adapting, it must leave that target
invariant. A replicate must also have the same bits in a block of any width.
Nothing is written. The exit code is 1 if a sampler fails.`,
		Example:           "  runner check banana\n  go run . check own.yaml",
		Args:              arguments(1, "EXPERIMENT"),
		ValidArgsFunction: completeExperiment,
		RunE: func(command *cobra.Command, args []string) error {
			experiment, err := r.load(command, args[0])
			if err != nil {
				return err
			}
			return abandonable(command.Context(), func() error { return runChecks(command, stages.Checks(experiment.Plan)) })
		},
	}
	r.attachOverrides(command)
	return command
}

func runChecks(command *cobra.Command, checks []stages.Check) error {
	out, tested, failed := command.OutOrStdout(), 0, 0
	for _, c := range checks {
		if c.Elsewhere {
			note(command, "%s is a program, whose moves cannot be frozen, so it is not checked; calibrate it with truth: prior", sheet.Printable(c.Name))
			continue
		}
		invariance, width := c.Run(command.Context())
		if err := command.Context().Err(); err != nil {
			return err
		}
		fmt.Fprintln(out, sheet.Printable(c.Name))
		writeResult(out, "invariance", invariance)
		writeResult(out, "width", width)
		if tested++; invariance.Failed || width.Failed {
			failed++
		}
	}
	switch {
	case tested == 0:
		return badUsage(errors.New("the experiment has no sampler that can be checked"))
	case failed > 0:
		return fmt.Errorf("%d of %s failed", failed, count(tested, "sampler"))
	}
	return nil
}

func writeResult(out io.Writer, test string, r stages.CheckResult) {
	verdict := "ok"
	if r.Failed {
		verdict = "FAILED"
	}
	fmt.Fprintf(out, "  %-10s  %-6s  %s\n", test, verdict, r.Evidence)
}
