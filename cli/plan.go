package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages"
)

func init() { register(planCommand) }

func planCommand() *cobra.Command {
	var r request
	var mermaid bool
	command := r.attach(&cobra.Command{
		Use:   "plan EXPERIMENT",
		Short: "Check an experiment, and tell what a run would compute and why",
		Long: `Check an experiment, and tell which tasks "runner run" would compute with the
same flags, why, and about how long that would take. Nothing is written.`,
		Example: `  runner plan table
  runner plan table --set sample.replicates=1e5
  runner plan mine.yaml --mermaid > mine.mmd`,
		RunE: func(command *cobra.Command, args []string) error {
			experiment, err := r.load(command, args[0])
			if err != nil {
				return err
			}
			if mermaid {
				return writeMermaid(command.OutOrStdout(), experiment.Plan.Stages())
			}
			work, err := workOf(command, experiment)
			if err != nil {
				return err
			}
			forecasts, err := run.Preview(command.Context(), r.dir, work, r.force)
			if err != nil {
				return refusal(err)
			}
			w := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			writeStages(w, experiment.Plan.Stages(), forecasts)
			r.writeEstimate(w, experiment.Plan.Stages(), forecasts)
			return w.Flush()
		},
	})
	command.Flags().BoolVar(&mermaid, "mermaid", false, "draw the stages as a Mermaid flowchart instead")
	return command
}

func writeStages(w io.Writer, descriptions []stages.Description, forecasts []pipeline.Forecast) {
	fmt.Fprintln(w, "stage\tkind\tfrom\tsize\ttasks")
	for _, d := range descriptions {
		var tasks []string
		for _, f := range forecasts {
			if f.Group == d.Name {
				tasks = append(tasks, fmt.Sprintf("%s: %d", f.Reason, f.Tasks))
			}
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", d.Name, d.Kind, listOrDash(d.From), size(d), listOrDash(tasks))
	}
}

func listOrDash(items []string) string {
	if len(items) == 0 {
		return "-"
	}
	return strings.Join(items, ", ")
}

// size says how much a stage holds.
func size(d stages.Description) string {
	switch {
	case d.Evaluations > 0:
		return fmt.Sprintf("%s, %s, %s evaluations", count(d.Cells, "cell"), count(d.Replicates, "replicate"), magnitude(d.Evaluations))
	case d.Replicates > 0:
		return fmt.Sprintf("%s, %s, %s steps", count(d.Cells, "cell"), count(d.Replicates, "replicate"), magnitude(d.Steps))
	case d.Kind == results.Targets:
		return count(d.Cases, "case")
	case d.Cells > 0:
		return count(d.Cells, "cell")
	default:
		return "-"
	}
}

func (r *request) writeEstimate(w io.Writer, descriptions []stages.Description, forecasts []pipeline.Forecast) {
	var due, cached int
	var seconds, longest float64
	for _, f := range forecasts {
		if f.Reason == pipeline.Cached {
			cached += f.Tasks
			continue
		}
		due, seconds = due+f.Tasks, seconds+f.Cost
		spread := 1
		if i := slices.IndexFunc(descriptions, func(d stages.Description) bool { return d.Name == f.Group }); i >= 0 {
			spread = max(descriptions[i].Spread, 1)
		}
		longest = max(longest, f.Cost/float64(f.Tasks*spread))
	}
	fmt.Fprintf(w, "\n%s will run, and %d are cached in %s.\n", count(due, "task"), cached, r.dir)
	if due > 0 {
		// No number of jobs finishes sooner than one task does.
		fmt.Fprintf(w, "Estimated time: %s with %s (%s of CPU time).\n", duration(max(seconds/float64(r.jobs), longest)), count(r.jobs, "job"), duration(seconds))
	}
}

// writeMermaid numbers the nodes, because a stage's name may be a keyword of Mermaid, such as "end".
func writeMermaid(w io.Writer, descriptions []stages.Description) error {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	for i, d := range descriptions {
		fmt.Fprintf(&chart, "  s%d[\"%s<br>%s: %s\"]\n", i, d.Name, d.Kind, size(d))
		for _, input := range d.From {
			from := slices.IndexFunc(descriptions, func(d stages.Description) bool { return d.Name == input })
			fmt.Fprintf(&chart, "  s%d --> s%d\n", from, i)
		}
	}
	_, err := io.WriteString(w, chart.String())
	return err
}
