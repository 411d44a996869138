package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report"
)

func init() { register(reportCommand) }

func reportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a finished run as one HTML page with figures",
		Long: `Write DIR/` + report.PageName + `: the run's answer, tables and figures, and how to repeat
it, in one file that works offline. Each figure is also saved in DIR/` + report.FigureFolder + `
as SVG and PDF.`,
		Example: `  runner report outputs/table
  runner report outputs/table --out table.html`,
		Args: arguments(1, "DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			folder, err := openRun(command, args[0])
			if err != nil {
				return err
			}
			if _, err := results.ReadManifest(out); err == nil && out != "" && !sameFolder(out, folder.Dir) {
				return badUsage(fmt.Errorf("--out %s holds another run; give a folder of its own, or a file that ends in .html", out))
			}
			var drawn *report.Report
			err = abandonable(command.Context(), func() (err error) {
				drawn, err = report.Draw(folder)
				return err
			})
			if err != nil {
				return err
			}
			page, err := saveReport(command, drawn, folder, cmp.Or(out, folder.Dir))
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
				return fmt.Errorf("%w\nchoose another place with --out", err)
			} else if err != nil {
				return err
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), page)
			return err
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "write the page alone to `OUT` if that ends in .html, and else the page and its figures to that folder")
	return command
}

// saveReport returns the path of the page.
func saveReport(command *cobra.Command, drawn *report.Report, folder *results.Folder, out string) (string, error) {
	if strings.EqualFold(filepath.Ext(out), ".html") && out != folder.Dir {
		return out, drawn.WritePage(out)
	}
	if err := folder.Derive(out, drawn.Files()); err != nil {
		return "", err
	}
	fmt.Fprintf(command.ErrOrStderr(), "%s saved as SVG and PDF in %s\n", count(drawn.Figures(), "figure"), filepath.Join(out, report.FigureFolder))
	return filepath.Join(out, report.PageName), nil
}
