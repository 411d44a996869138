package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/report"
)

func init() { register(showCommand) }

func showCommand() *cobra.Command {
	options := report.Options{Format: report.Table}
	var selection selectionFlags
	command := &cobra.Command{
		Use:   "show DIR [TABLE]",
		Short: "List the tables of a finished run, or print one",
		Long: `List the tables of the run in DIR, or print one. The formats csv and json give
every row in full; the others round, and cut long tables.`,
		Example: `  runner show outputs/table
  runner show outputs/table summary
  runner show outputs/table summary --where d=2 --metrics squared_error --format latex
  runner show outputs/table metrics --format csv > metrics.csv`,
		Args:              arguments(1, "DIR", "TABLE"),
		ValidArgsFunction: completeTable,
		RunE: func(command *cobra.Command, args []string) error {
			folder, err := openRun(command, args[0])
			if err != nil {
				return err
			}
			if options.Rows < 1 && command.Flags().Changed("rows") {
				return badUsage(fmt.Errorf("--rows is %d; give at least 1", options.Rows))
			}
			name := strings.Join(args[1:], "")
			return abandonable(command.Context(), func() error {
				selected, err := selection.apply(folder, name)
				if err != nil {
					return badUsage(err)
				}
				return report.Show(command.OutOrStdout(), selected, name, options)
			})
		},
	}
	flags := command.Flags()
	flags.Var(&options.Format, "format", "table, csv, json, markdown or latex")
	flags.IntVar(&options.Rows, "rows", 0, "print at most `N` rows of each part")
	flags.StringSliceVar(&selection.metrics, "metrics", nil, "print only the metrics with these `names`")
	flags.StringArrayVar(&selection.variables, "variables", nil, "print only the variables or vectors with these `names` or labels")
	flags.StringArrayVar(&selection.where, "where", nil, "print only the rows with `COLUMN=VALUE`; a column that is given twice may have either")
	var formats []cobra.Completion
	for _, f := range report.Formats {
		formats = append(formats, string(f))
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

type selectionFlags struct{ metrics, variables, where []string }

// variableName matches one of a list, whose commas may also part the indices of a matrix.
var variableName = regexp.MustCompile(`(?:\[[^]]*]|[^,])+`)

// apply returns the run with only the selected rows in the named table.
func (s selectionFlags) apply(folder *results.Folder, name string) (*results.Folder, error) {
	selection := results.Selection{}
	add := func(column string, values ...string) {
		for _, value := range values {
			selection[column] = append(selection[column], strings.TrimSpace(value))
		}
	}
	add(string(column.Metric), s.metrics...)
	add(string(column.Variable), variableName.FindAllString(strings.Join(s.variables, ","), -1)...)
	for _, condition := range s.where {
		name, value, found := strings.Cut(condition, "=")
		if !found {
			return nil, fmt.Errorf("--where %s: write COLUMN=VALUE, as in sampler=am", condition)
		}
		add(strings.TrimSpace(name), value)
	}
	switch {
	case name != "":
		return folder.Select(name, selection)
	case len(selection) > 0:
		return nil, fmt.Errorf("name the table to select from: %s", strings.Join(folder.TableNames(), ", "))
	}
	return folder, nil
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
