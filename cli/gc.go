package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/run"
)

func init() { register(gcCommand) }

func gcCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "gc DIR",
		Short: "Free the cache of all that the current tables do not need",
		Long: `Remove from a run's cache the work of earlier experiments and other builds.

The tables stay, and so does the work behind them and that of an unfinished run.
Results that a changed experiment replaced can no longer be had back without
computing them again.`,
		Example: "  runner gc outputs/table",
		Args:    arguments(1, "DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			freed, err := run.Collect(command.Context(), args[0])
			if err != nil {
				return refusal(err)
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "removed %s, %.1f MB\n", count(freed.Files, "file"), float64(freed.Bytes)/1e6)
			return err
		},
	}
}
