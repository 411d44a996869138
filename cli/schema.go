package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
)

func init() { register(schemaCommand) }

func schemaCommand() *cobra.Command {
	var markdown bool
	command := &cobra.Command{
		Use:   "schema",
		Short: "Describe every setting, as a JSON Schema for editors or as Markdown",
		Long: `Describe every setting of an experiment file. An editor with the YAML language
server completes and checks a file whose first line is

  # yaml-language-server: $schema=runner.schema.json`,
		Example: `  runner schema > runner.schema.json
  runner schema --markdown | less`,
		Args:              arguments(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if markdown {
				_, err := io.WriteString(command.OutOrStdout(), experiments.Reference())
				return err
			}
			schema, err := experiments.Schema()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s\n", schema)
			return err
		},
	}
	command.Flags().BoolVar(&markdown, "markdown", false, "write the settings reference for people instead")
	return command
}
