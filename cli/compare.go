package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/gate"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func init() { register(compareCommand) }

type compareOptions struct {
	markdown, junit string
	gateFlags
}

// gateFlags say what may fail the gate.
type gateFlags struct{ gate.Options }

func (g *gateFlags) attach(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&g.Metrics, "metrics", nil, "let only the metrics with these `names` fail the gate")
	flags.Float64Var(&g.MaxSlowdown, "max-slowdown", 0, "fail if a sampler's time per step grew by more than this `factor`, such as 1.5")
}

// settle checks the flags, and adds what this program knows of the metrics.
func (g *gateFlags) settle() error {
	if valid := g.MaxSlowdown == 0 || g.MaxSlowdown >= 1; !valid {
		return errors.New("--max-slowdown takes a factor of at least 1: 1.5 allows 50% more time")
	}
	g.Better = metrics.Directions()
	return nil
}

func compareCommand() *cobra.Command {
	var options compareOptions
	command := &cobra.Command{
		Use:   "compare BASELINE_DIR CANDIDATE_DIR",
		Short: "Test whether a finished run is worse than a baseline",
		Long: `Test whether a finished run is worse than a baseline, and exit with 3 if it is.

Each metric is tested in each cell, and for each sampler over all targets. So is
the chains' health, whichever metrics were measured. Together these tests give at
most 1% false alarms. A missing cell, lost replicates and a large change that the
replicates cannot judge count as worse. Metrics with no better direction, such as
acceptance, are only reported.`,
		Example: `  runner compare baseline outputs/table
  runner compare baseline outputs/table --markdown gate.md --junit gate.xml
  runner compare baseline outputs/table --metrics squared_error,acceptance`,
		Args: arguments(2, "BASELINE_DIR", "CANDIDATE_DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			var report *gate.Report
			err := abandonable(command.Context(), func() (err error) {
				report, err = options.compare(args[0], args[1])
				return err
			})
			if err != nil {
				return badUsage(err)
			}
			fmt.Fprint(command.OutOrStdout(), report.Text())
			err = options.save(report)
			if len(report.Failures()) > 0 {
				return withCode(ExitRegression, errors.Join(fmt.Errorf("%s does not pass against %s", args[1], args[0]), err))
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.markdown, "markdown", "", "also write the report to this `file` as Markdown")
	flags.StringVar(&options.junit, "junit", "", "also write every test to this `file` as JUnit XML")
	options.attach(command)
	return command
}

func (o compareOptions) compare(baselineDir, candidateDir string) (*gate.Report, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	baseline, err := gate.Load(baselineDir)
	if err != nil {
		return nil, err
	}
	candidate, err := gate.Load(candidateDir)
	if err != nil {
		return nil, err
	}
	return gate.Compare(baseline, candidate, o.Options)
}

func (o compareOptions) save(report *gate.Report) error {
	if o.markdown != "" {
		if err := os.WriteFile(o.markdown, []byte(report.Markdown()), 0o666); err != nil {
			return err
		}
	}
	if o.junit == "" {
		return nil
	}
	text, err := report.JUnit()
	if err != nil {
		return err
	}
	return os.WriteFile(o.junit, text, 0o666)
}
