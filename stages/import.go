package stages

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/drawsfile"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Import, "Draws that were made elsewhere, in place of a sample stage's.", func() plan.Kind { return &importSettings{Keep: importKeep{Thin: 1}} })
}

type importSettings struct {
	From   []string         `json:"from" help:"The targets stages that the draws are from."`
	File   setting.File     `json:"file" required:"true" help:"A CSV or Parquet file with the columns of a draws table."`
	Read   datafile.Options `json:"read,omitzero" help:"How to read the file, where it can be read in two ways."`
	BurnIn *int             `json:"burn_in" min:"0" help:"The last iteration to leave out; by default all are kept."`
	Keep   importKeep       `json:"keep" help:"Which draws to write as a table, for the report's figures."`
}

type importKeep struct {
	Draws      bool `json:"draws" help:"Write the draws as a table."`
	Thin       int  `json:"thin" min:"1" help:"Write only every so many draws."`
	Replicates int  `json:"replicates" min:"1" help:"Write only the first so many replicates; the default is all."`
}

// An imported is an ensemble whose draws a file holds.
type imported struct {
	*cells.Ensemble
	source importSource
	// file keeps the file from being read again by each task of this process.
	file *drawsfile.Draws
}

// A storedImport is an imported ensemble as the manifest holds it.
type storedImport struct {
	cells.Stored
	Import importSource `json:"import"`
}

func (settings importSettings) Plan(s *plan.Stage) error {
	targets, err := plan.Gather[*cells.Target](s, "a targets stage")
	if err != nil {
		return err
	}
	var all []imported
	takenBy := map[string]*cells.Target{}
	for _, t := range targets {
		e, err := settings.ensemble(s, t)
		if err != nil {
			return s.InCase(t.Case, err)
		}
		rows := fmt.Sprint(e.source.File, e.file.Rows[0])
		if other := takenBy[rows]; other != nil && !sameModel(t, other) {
			return setting.Errorf("file", "the targets (%v) and (%v) differ, but would get the same draws; give the file a column for each value of the cases, or each target a file of its own", other.CellKey(), t.CellKey())
		}
		all, takenBy[rows] = append(all, e), t
	}
	scheduleImports(s, all)
	return nil
}

func sameModel(a, b *cells.Target) bool {
	first, _ := json.Marshal(a.Spec.Model) // A task's spec holds it too, and that reports any error.
	second, _ := json.Marshal(b.Spec.Model)
	return bytes.Equal(first, second)
}

// ensemble decodes the stage's settings for one target, and checks all its rows of the file.
func (settings importSettings) ensemble(s *plan.Stage, t *cells.Target) (e imported, err error) {
	if err := s.Node.Decode(&settings, t.Values); err != nil {
		return e, err
	}
	if e.file, err = t.SelectDraws(settings.File, settings.Read); err == nil {
		err = e.file.CheckOneSampler()
	}
	if err != nil {
		return e, setting.At("file", err)
	}
	e.source = importSource{e.file.Source, settings.BurnIn}
	replicates, _, err := e.source.read(e.file, t.Target)
	if err != nil {
		return e, setting.At("file", err)
	}
	shard := chains.Shard{Keep: chains.Keep{Draws: settings.Keep.Draws, Thin: settings.Keep.Thin, Replicates: settings.Keep.Replicates}}
	var count, length, last int
	for _, r := range replicates {
		count, length, last = max(count, len(r.Chains)), max(length, len(r.Iterations)), max(last, int(r.Iterations[len(r.Iterations)-1]))
	}
	shard.Count, shard.Pictured = replicates[len(replicates)-1].Number+1, replicates[0].Number
	shard.Starts, shard.BurnIn = make([][]float64, count), last-length
	if err := cells.SetLength(&shard, last, 0); err != nil {
		return e, err
	}
	if lacking := shard.Count - len(replicates); lacking > 0 {
		note := s.Node.Get("file").Errorf("replicates count from 0, and the file lacks %d of those up to %d; they count as failed", lacking, shard.Count-1)
		s.Notes = append(s.Notes, config.InCase(note, t.Values).Error())
	}
	e.Ensemble = cells.NewEnsemble(t, s.Name, shard)
	return e, nil
}

func (importSettings) Restore(s *plan.Stage, stored results.Stage, r plan.Replicate) error {
	found, err := cells.Find[storedImport](stored, r.Cell)
	if err != nil {
		return err
	}
	setting.MoveFiles(&found.Import, r.Follow)
	scheduleImports(s, []imported{{Ensemble: found.Restore(s, r.Number), source: found.Import}})
	return nil
}

func scheduleImports(s *plan.Stage, all []imported) {
	var ensembles []*cells.Ensemble
	var stored []storedImport
	for _, e := range all {
		e.GivesDraws, e.Imported = true, true
		e.OwnTask = func(shard chains.Shard) *pipeline.Task {
			task := shard.Target.BuiltBy(importKind.Task(importSpec{shard.Target, shard.Range, e.source}))
			task.Files = append([]setting.File{e.source.File}, task.Files...)
			return task
		}
		ensembles, stored = append(ensembles, e.Ensemble), append(stored, storedImport{e.Stored(), e.source})
	}
	sample(s, ensembles)
	s.Resolved = stored
}
