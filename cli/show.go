package cli

import (
	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report"
)

func init() { register(showCommand) }

func showCommand() *cobra.Command {
	format := report.Table
	command := &cobra.Command{
		Use:   "show DIR [TABLE]",
		Short: "List the tables of a finished run, or print one",
		Long: `List the tables of the run in DIR, or print one. The formats csv and json give
every row in full; the others round, and cut long tables.`,
		Example: `  runner show outputs/table
  runner show outputs/table summary
  runner show outputs/table metrics --format csv > metrics.csv`,
		Args:              arguments(1, "DIR", "TABLE"),
		ValidArgsFunction: completeTable,
		RunE: func(command *cobra.Command, args []string) error {
			folder, err := openRun(command, args[0])
			if err != nil {
				return err
			}
			var name string
			if len(args) > 1 {
				name = args[1]
				if _, err := folder.Table(name); err != nil {
					return badUsage(err)
				}
			}
			return abandonable(command.Context(), func() error { return report.Show(command.OutOrStdout(), folder.Dir, name, format) })
		},
	}
	command.Flags().Var(&format, "format", "table, csv, json, markdown or latex")
	var formats []cobra.Completion
	for _, f := range report.Formats {
		formats = append(formats, string(f))
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

// openRun opens a finished run, and warns if its tables may not be the ones that the user expects.
func openRun(command *cobra.Command, dir string) (*results.Folder, error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, badUsage(err)
	}
	if folder.Outdated {
		note(command, "a later run in %s has not finished; these are the tables of the run before it", dir)
	}
	return folder, nil
}
