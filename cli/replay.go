package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/report"
	"github.com/roadrunner/roadrunner/stages"
)

func init() { register(replayCommand) }

func replayCommand() *cobra.Command {
	var selection stages.Selection
	var out string
	command := &cobra.Command{
		Use:   "replay DIR",
		Short: "Run one replicate of a finished run again, with all its draws",
		Long: `Run one replicate of the run in DIR again, bit for bit, and write all its draws,
its adaptation history and its metrics as a run of their own. The result is
checked against what DIR holds of the replicate.

Give as many of the flags as it takes to single out one cell.`,
		Example: `  runner replay outputs/table --case d=2,m=2 --sampler raptor --replicate 417
  runner report outputs/table/_replay`,
		Args: arguments(1, "DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			original, err := openRun(command, args[0])
			if err != nil {
				return err
			}
			if out == "" {
				out = filepath.Join(args[0], results.ReplayDir)
			} else if sameFolder(out, args[0]) {
				return badUsage(errors.New("--out is the run's own folder, whose tables the replay would replace; give another"))
			}
			return replay(command, original, selection, out)
		},
	}
	flags := command.Flags()
	flags.IntVarP(&selection.Replicate, "replicate", "r", 0, "replay the replicate `N`, counted from 0")
	flags.StringVar(&selection.Case, "case", "", "the case with these `VALUES`, such as d=2,m=1")
	flags.StringVar(&selection.Sampler, "sampler", "", "the sampler of this `NAME`")
	flags.StringVar(&selection.Target, "target", "", "the targets stage of this `NAME`")
	flags.StringVar(&selection.Stage, "stage", "", "the sample or anneal stage of this `NAME`")
	flags.StringVarP(&out, "out", "o", "", "write the tables to the folder `OUT` (default DIR/_replay)")
	return command
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func replay(command *cobra.Command, original *results.Folder, selection stages.Selection, out string) error {
	plan, err := stages.NewReplay(original, selection)
	if err != nil {
		return badUsage(err)
	}
	work, err := plan.Work(original.Experiment.Name, "A replay of "+plan.String()+".")
	if err != nil {
		return err
	}
	work.Experiment.Origin = original.Experiment.Origin.Now(original.Dir)
	// A replay that came from the cache would check nothing.
	summary, err := execute(command, work, plan.Cost(), out, pipeline.Options{Force: true})
	if err != nil {
		return err
	}
	replayed, err := results.Open(out)
	if err != nil {
		return err
	}
	stderr := command.ErrOrStderr()
	tell(stderr, summary)
	rows, err := plan.Check(replayed)
	switch {
	case err != nil:
		return err
	case summary.Failures.Count > 0:
		return fmt.Errorf("%v failed, so it has no draws", plan)
	case rows == 0:
		fmt.Fprintf(stderr, "%v is in %s; the run holds no metrics or draws of it to check it against\n", plan, out)
	default:
		fmt.Fprintf(stderr, "%v is in %s; it agrees bit for bit with the run's %s of it\n", plan, out, count(rows, "row"))
	}
	return report.Show(command.OutOrStdout(), replayed, "", report.Options{})
}
