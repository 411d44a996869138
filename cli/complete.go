package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/experiments"
	"github.com/roadrunner/roadrunner/internal/results"
)

func builtinCompletions(prefix string) []cobra.Completion {
	var completions []cobra.Completion
	for _, builtin := range experiments.Builtins() {
		if strings.HasPrefix(builtin.Name, prefix) {
			completions = append(completions, cobra.CompletionWithDesc(builtin.Name, builtin.Description))
		}
	}
	return completions
}

// completeExperiment offers the built-ins and the experiment files. If there is
// none, the shell offers its own choice of files and folders.
func completeExperiment(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	files, _ := filepath.Glob(prefix + "*.y*ml")
	return append(builtinCompletions(prefix), files...), cobra.ShellCompDirectiveDefault
}

// completeTable offers folders, and then the tables of the run in the folder.
func completeTable(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	if folder, err := results.Open(args[0]); err == nil && len(args) == 1 {
		return folder.TableNames(), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}
