package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/report"
)

func init() { register(reportCommand) }

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Write a finished run as one HTML page with figures",
		Long: `Write DIR/` + report.PageName + `: the run's tables, figures, stages and settings in one
file that works offline. Each figure is also saved in DIR/` + report.FigureFolder + ` as SVG and PDF.`,
		Example: "  runner report outputs/table",
		Args:    arguments(1, "DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			folder, err := openRun(command, args[0])
			if err != nil {
				return err
			}
			var drawn *report.Report
			err = abandonable(command.Context(), func() (err error) {
				drawn, err = report.Draw(folder.Dir)
				return err
			})
			if err != nil {
				return err
			}
			figures, err := drawn.Save()
			if err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "%s saved as SVG and PDF in %s\n", count(figures, "figure"), filepath.Join(folder.Dir, report.FigureFolder))
			_, err = fmt.Fprintln(command.OutOrStdout(), filepath.Join(folder.Dir, report.PageName))
			return err
		},
	}
}
