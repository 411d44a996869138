package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
)

// maxJobs is far above any machine's cores, and bounds what the scheduler allocates.
const maxJobs = 4096

// A request is what run and plan have in common: which experiment, where and how.
type request struct {
	dir       string
	overrides []string
	jobs      int
	force     bool
}

// attach gives a command the request's argument and flags.
func (r *request) attach(command *cobra.Command) *cobra.Command {
	command.Args, command.ValidArgsFunction = arguments(1, "EXPERIMENT"), completeExperiment
	flags := command.Flags()
	flags.StringVarP(&r.dir, "out", "o", "", "keep the results in the folder `DIR` (default outputs/NAME)")
	r.attachOverrides(command)
	flags.IntVarP(&r.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` tasks at once")
	flags.BoolVar(&r.force, "force", false, "compute everything again, whatever is cached")
	return command
}

func (r *request) attachOverrides(command *cobra.Command) {
	command.Flags().StringArrayVar(&r.overrides, "set", nil, "change a setting: `PATH=VALUE`, where PATH is seed or STAGE.setting... and VALUE is YAML")
}

// load checks the request and its experiment, and settles the folder.
func (r *request) load(command *cobra.Command, reference string) (*experiments.Experiment, error) {
	if r.jobs < 1 || r.jobs > maxJobs {
		return nil, badUsage(fmt.Errorf("--jobs is %d; give a number from 1 to %d", r.jobs, maxJobs))
	}
	if r.dir == "" && command.Flags().Changed("out") {
		return nil, badUsage(errors.New("--out is empty; give a folder, or leave the flag out"))
	}
	var experiment *experiments.Experiment
	err := abandonable(command.Context(), func() (err error) {
		experiment, err = experiments.Load(reference, r.overrides...)
		return err
	})
	if err != nil {
		return nil, badUsage(err)
	}
	if r.dir == "" {
		r.dir = results.DefaultDir(experiment.Name)
	}
	if _, err := os.Stat(reference + ".yaml"); experiment.Builtin && err == nil {
		note(command, "this is the built-in %s; for the file here, give %[1]s.yaml", reference)
	}
	for _, text := range experiment.Plan.Notes() {
		note(command, "%s", text)
	}
	return experiment, nil
}

// workOf lets the experiment replace another's results only in a folder that the user has named.
func workOf(command *cobra.Command, experiment *experiments.Experiment) (run.Plan, error) {
	plan, err := experiment.Work()
	plan.SpareOthers = !command.Flags().Changed("out")
	return plan, err
}
