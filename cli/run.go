package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/report"
)

func init() { register(runCommand) }

func runCommand() *cobra.Command {
	var r request
	var e executorFlags
	return e.attach(r.attach(&cobra.Command{
		Use:   "run EXPERIMENT",
		Short: "Run an experiment and print its last table",
		Long: `Run an experiment, write its tables as Parquet, and print the last of them.
A fit ends with its posterior, and says whether it has converged.

EXPERIMENT is a file or a built-in's name. All of it is checked before anything
runs. Work that an earlier run left in the same folder is reused, so the same
command goes on after an interruption.`,
		Example: `  runner run table
  runner run table --set sample.replicates=100 --set seed=2 --out outputs/quick
  runner run table --set 'sample.samplers.am={}'
  runner run mine.yaml --jobs 4
  runner run mine.yaml --executor slurm --partition short --time 30`,
		RunE: func(command *cobra.Command, args []string) error {
			experiment, err := r.load(command, args[0])
			if err != nil {
				return err
			}
			executor, err := e.executor(command)
			if err != nil {
				return badUsage(err)
			}
			return r.run(command, experiment, pipeline.Options{Jobs: r.jobs, Force: r.force, Executor: executor})
		},
	}))
}

func (r *request) run(command *cobra.Command, experiment *experiments.Experiment, options pipeline.Options) error {
	stderr, start := command.ErrOrStderr(), time.Now()
	work, err := workOf(command, experiment)
	if err != nil {
		return err
	}
	summary, err := execute(command, work, experiment.Plan.Cost(), r.dir, options)
	if err != nil {
		return err
	}
	unconverged, err := report.Conclude(command.OutOrStdout(), r.dir, experiment.Plan.Headline())
	if err != nil {
		return err
	}
	tell(stderr, summary)
	fmt.Fprintf(stderr, "%s: %d ran, %d cached, in %s; the tables are in %s\n",
		experiment.Name, summary.Ran, summary.Cached, duration(time.Since(start).Seconds()), r.dir)
	switch n := summary.Failures.Count; {
	case n == 0:
		return nil
	case unconverged:
		return errors.New("the fit has not converged; its rows are in the tables, but do not rely on them")
	default:
		return fmt.Errorf("%s; the tables hold the rest", count(n, "failure"))
	}
}

// execute runs work of about so many seconds into the folder dir, and shows its progress.
func execute(command *cobra.Command, work run.Plan, seconds float64, dir string, options pipeline.Options) (pipeline.Summary, error) {
	var stopProgress func()
	options.Progress, stopProgress = showProgress(command.ErrOrStderr(), work.Experiment.Name, seconds)
	var notes []string
	summary, err := run.Run(command.Context(), dir, work, run.Options{
		Options: options, Version: moduleVersion(), Commit: commit(), CPU: lanes.Current().String(),
		Notify: func(message string) { notes = append(notes, message) },
	})
	stopProgress()
	for _, message := range notes {
		note(command, "%s", message)
	}
	if err != nil && command.Context().Err() != nil {
		note(command, "finished work is kept; the same command goes on from there")
	}
	return summary, refusal(err)
}
