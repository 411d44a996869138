package plan

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
)

func (s *Stage) tableName(output string) string { return results.TableName(s.Name, output) }

func (s *Stage) tableIndex(output string) int {
	return slices.IndexFunc(s.tables, func(t results.Table) bool { return t.Output() == output })
}

// AddTable makes sure that the stage has a table for the output, with these columns among its own.
func (s *Stage) AddTable(output string, columns table.Schema) {
	i := s.tableIndex(output)
	if i < 0 {
		s.tables = append(s.tables, results.Table{Name: s.tableName(output), Stage: s.Name, Kind: s.kind.Kind, Columns: slices.Clone(columns)})
		return
	}
	t := &s.tables[i]
	for j, f := range columns {
		if inPlace := j < len(t.Columns) && t.Columns[j] == f; !inPlace && !slices.Contains(t.Columns, f) {
			t.Columns = append(t.Columns, f)
		}
	}
}

// addKeys gives the stage's tables their key columns, once all its cells and work are known.
func (s *Stage) addKeys() (err error) {
	if s.columns, err = s.CaseColumns(); err != nil || s.whole != nil {
		return err
	}
	for i := range s.tables {
		t := &s.tables[i]
		if err := s.columns.avoid(t.Columns); err != nil {
			return err
		}
		t.Keys = s.columns.keySchema()
		seen := map[string]bool{}
		for _, f := range slices.Concat(t.Keys, t.Columns) {
			if seen[f.Name] {
				return s.Errorf("the table %s would have two columns named %q; rename the model's variable", t.Name, f.Name)
			}
			seen[f.Name] = true
		}
	}
	return nil
}

// checkTableNames keeps tables out of each other's folders, on file systems that ignore letter case too.
func checkTableNames(stages []*Stage) error {
	owners := map[string]*Stage{}
	for _, s := range stages {
		for _, t := range s.tables {
			folder := strings.ToLower(t.Name)
			if other, taken := owners[folder]; taken {
				return s.Errorf("the stages %q and %q would both write a table to the folder %s; rename one", other.Name, s.Name, folder)
			}
			owners[folder] = s
		}
	}
	return nil
}
