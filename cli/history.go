package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/internal/gate"
	"github.com/roadrunner/roadrunner/report"
)

func init() { register(historyCommand) }

type historyOptions struct {
	format, html, table string
	gateFlags
}

func historyCommand() *cobra.Command {
	var options historyOptions
	command := &cobra.Command{
		Use:   "history DIR...",
		Short: "Follow finished runs over the nights, and find where they changed",
		Long: `Follow each metric and each sampler's time over the runs, in the order given. Name
the first run that differs from the first, with the settings and build that changed
then, and exit with 3 if the last is worse than the first.

Every run gets the tests of "runner compare" against the first, so a slow drift adds
up until it is seen. Together they give at most 1% false alarms.`,
		Example: `  runner history nights/*
  runner history nights/* --format markdown --html history.html --table history.parquet`,
		Args: func(command *cobra.Command, args []string) error {
			return arguments(1, "DIR")(command, args[:min(len(args), 1)])
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.check(); err != nil {
				return badUsage(err)
			}
			history, err := options.follow(command.Context(), args)
			if err != nil {
				return err
			}
			if options.format == "markdown" {
				fmt.Fprint(command.OutOrStdout(), history.Markdown())
			} else {
				fmt.Fprint(command.OutOrStdout(), history.Text())
			}
			err = options.writePage(history)
			if history.Worse() {
				return withCode(ExitRegression, errors.Join(fmt.Errorf("%s does not pass against %s", args[len(args)-1], args[0]), err))
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.format, "format", "text", "print `text` or markdown")
	flags.StringVar(&options.html, "html", "", "also write a page with the trends to this `file`")
	flags.StringVar(&options.table, "table", "", "also write every run's means to this Parquet `file`")
	options.attach(command)
	return command
}

func (o *historyOptions) check() error {
	switch {
	case o.format != "text" && o.format != "markdown":
		return fmt.Errorf("--format is %q; give text or markdown", o.format)
	case o.table != "" && filepath.Ext(o.table) != ".parquet":
		return fmt.Errorf("--table writes Parquet; give a name that ends in .parquet, not %s", o.table)
	case o.html != "" && filepath.Ext(o.html) != ".html":
		return fmt.Errorf("--html writes a page; give a name that ends in .html, not %s", o.html)
	}
	return o.settle()
}

// follow also writes the table, whole or not at all.
func (o *historyOptions) follow(ctx context.Context, dirs []string) (*gate.History, error) {
	source := func(night int) (*gate.Run, error) { return gate.Load(dirs[night]) }
	if o.table == "" {
		history, err := gate.Follow(ctx, len(dirs), source, o.Options, func(int, *gate.Run) error { return nil })
		return history, badUsage(err)
	}
	if err := os.MkdirAll(filepath.Dir(o.table), 0o777); err != nil {
		return nil, badUsage(err)
	}
	file, err := renameio.NewPendingFile(o.table, renameio.WithPermissions(0o666))
	if err != nil {
		return nil, badUsage(err)
	}
	defer file.Cleanup()
	rows := gate.NewTableWriter(file)
	history, err := gate.Follow(ctx, len(dirs), source, o.Options, rows.Write)
	if err != nil {
		return nil, badUsage(err)
	}
	if err := rows.Close(); err != nil {
		return nil, err
	}
	return history, file.CloseAtomicallyReplace()
}

func (o *historyOptions) writePage(history *gate.History) error {
	if o.html == "" {
		return nil
	}
	page, err := report.DrawHistory(history)
	if err != nil {
		return err
	}
	return page.WritePage(o.html)
}
