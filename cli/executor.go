package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/pipeline/slurm"
)

func init() { register(workerCommand) }

// executorFlags say where a run's tasks are computed.
type executorFlags struct {
	name       string
	slurm      slurm.Options
	slurmFlags pflag.FlagSet
}

func (e *executorFlags) attach(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&e.name, "executor", "local", "run tasks on this `KIND` of executor: local or slurm")
	flags := &e.slurmFlags
	flags.StringVar(&e.slurm.Partition, "partition", "", "slurm: submit to the partition `NAME`")
	flags.StringVar(&e.slurm.Account, "account", "", "slurm: charge the account `NAME`")
	flags.StringVar(&e.slurm.Time, "time", "", "slurm: give each job this `LIMIT`, such as 30 (minutes) or 2:00:00")
	flags.StringVar(&e.slurm.Memory, "memory", "", "slurm: give each job this `SIZE` of memory, such as 2G")
	flags.StringArrayVar(&e.slurm.Extra, "sbatch", nil, "slurm: pass this `OPTION` to sbatch, as in --sbatch=--qos=low; may be repeated")
	flags.DurationVar(&e.slurm.Pack, "pack", slurm.DefaultPack, "slurm: pack tasks into jobs of about this `DURATION`")
	flags.IntVar(&e.slurm.MaxJobs, "max-jobs", slurm.DefaultMaxJobs, "slurm: keep at most `N` jobs in the queue")
	command.Flags().AddFlagSet(flags)
	return command
}

// executor returns nil for the local one.
func (e *executorFlags) executor(command *cobra.Command) (executor pipeline.Executor, err error) {
	switch e.name {
	case "local":
		// Ignoring these would put a cluster's work on its login node.
		e.slurmFlags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = fmt.Errorf("--%s needs --executor slurm", flag.Name)
			}
		})
		return nil, err
	case "slurm":
		e.slurm.Notify = func(message string) { note(command, "%s", message) }
		return slurm.New(e.slurm)
	default:
		return nil, fmt.Errorf("--executor is %q; give local or slurm", e.name)
	}
}

func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    slurm.WorkerCommand + " JOB",
		Short:  "Run the tasks of one Slurm job",
		Hidden: true,
		Args:   arguments(1, "JOB"),
		RunE: func(command *cobra.Command, args []string) error {
			return slurm.Work(command.Context(), args[0], command.ErrOrStderr())
		},
	}
}
