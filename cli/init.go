package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
)

func init() { register(initCommand) }

func initCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "init NAME",
		Short: "Write a commented copy of a built-in experiment, to edit",
		Long:  "Write the built-in experiment NAME to NAME.yaml, with its data files. No file is overwritten.",
		Example: `  runner init table
  runner init table --out studies`,
		Args: arguments(1, "NAME"),
		ValidArgsFunction: func(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return builtinCompletions(prefix), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			paths, err := experiments.Copy(args[0], folder)
			if errors.Is(err, experiments.ErrCannotCopy) {
				return badUsage(err)
			} else if err != nil {
				return err
			}
			for _, path := range paths {
				fmt.Fprintln(command.OutOrStdout(), path)
			}
			fmt.Fprintln(command.ErrOrStderr(), "Edit it, then: runner run", paths[0])
			return nil
		},
	}
	command.Flags().StringVarP(&folder, "out", "o", ".", "write into the folder `DIR`")
	return command
}
