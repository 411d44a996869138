package stages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Script, "A table that a program of yours makes of other tables.", func() plan.Kind { return &scriptSettings{Timeout: 3600} })
}

type scriptSettings struct {
	From []string `json:"from" help:"The stages or tables whose folders the command gets as further arguments, before the Parquet file to write."`
	process.Program
	Files   []setting.File  `json:"files,omitempty" help:"The files that define the script. Its table is reused until one of them, or an input, changes."`
	Version process.Word    `json:"version,omitempty" help:"A text that you change whenever the script does. Without it or files, the script runs every time."`
	Timeout setting.Timeout `json:"timeout" min:"0.001" max:"1e7" help:"The seconds that the script may take."`
}

type scriptSpec struct {
	Script *scriptSettings   `json:"script"`
	Inputs []plan.TableInput `json:"inputs"`
}

func (*scriptSettings) ReadsTables() {}

func (settings *scriptSettings) Plan(s *plan.Stage) error {
	if err := settings.Place(s.Node); err != nil {
		return err
	}
	if err := s.Decode(); err != nil {
		return err
	}
	command, err := settings.Resolve(settings.Files, 0)
	if err != nil {
		return err
	}
	return s.ScheduleWhole(func(inputs []plan.TableInput) *pipeline.Task {
		task := scriptKind.Task(scriptSpec{settings, inputs})
		task.Files, task.FilesByName, task.CommandFiles = settings.Files, true, command.Files()
		task.Volatile = len(settings.Files) == 0 && settings.Version == ""
		return task
	})
}

var scriptKind = pipeline.Register("script", func(ctx context.Context, job *pipeline.Job, spec scriptSpec) error {
	scratch, err := job.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var arguments []string
	for _, input := range spec.Inputs {
		arguments = append(arguments, filepath.Join(scratch, input.Name))
	}
	save := func(input, part int, in io.Reader) error {
		return saveAs(filepath.Join(arguments[input], fmt.Sprintf("part-%03d.parquet", part)), in)
	}
	return makeTable(ctx, job, spec.Inputs, save, func() (table.Batch, error) {
		// No table's name starts with _.
		return spec.Script.run(ctx, arguments, filepath.Join(scratch, "_output.parquet"))
	})
})

func saveAs(path string, in io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, in)
	return errors.Join(err, file.Close())
}

func (settings *scriptSettings) run(ctx context.Context, inputs []string, output string) (table.Batch, error) {
	command, err := settings.Resolve(settings.Files, 0)
	if err == nil {
		err = command.Run(ctx, float64(settings.Timeout), append(inputs, output)...)
	}
	if err != nil {
		return table.Batch{}, err
	}
	rows, err := datafile.ReadTyped(output, fmt.Sprintf("the output of %v", command))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%v wrote no table; write a Parquet file to the path in its last argument", command)
	}
	return rows, err
}
