package plan

import (
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
)

func TestAStageThatGivesNoCellsStillHasItsKeys(t *testing.T) {
	s := &Stage{Name: "last"}
	c := s.RestoreCase(results.Case{Values: setting.Named[table.Value]{{Name: "d", Value: table.Number(2)}}})
	s.Schedule(&Work{Key: c.CellKey(), Writes: []results.Rows{{Output: results.Main, Columns: table.NewSchema(table.Float("value")), Count: 1}}})
	if err := s.addKeys(); err != nil || s.tables[0].Keys.Index("d") < 0 {
		t.Errorf("the keys are %v; %v", s.tables[0].Keys, err)
	}
}
