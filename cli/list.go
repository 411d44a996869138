package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
)

func init() { register(listCommand) }

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the built-in experiments",
		Example:           "  runner list",
		Args:              arguments(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			w := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, builtin := range experiments.Builtins() {
				fmt.Fprintf(w, "%s\t%s\n", builtin.Name, builtin.Description)
			}
			return w.Flush()
		},
	}
}
