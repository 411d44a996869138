// Package results reads a run's folder, which package publish fills.
//
//	DIR/TABLE/part-*.parquet   each table, whole and of one version, or absent
//	DIR/_manifest.json         what made the tables, and their parts' hashes
//	DIR/_derived.json          the files that were made from the tables, such as a report
//	DIR/_replay/               a replay, which is a run of its own
//	DIR/_cache/                the outputs of tasks, and the lock
package results

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/roadrunner/roadrunner/internal/table"
)

// Format is the version of the manifest and the folder's layout.
const Format = 1

// The names that the runner keeps in a run's folder.
const (
	ManifestName = "_manifest.json"
	CacheDir     = "_cache"
	ReplayDir    = "_replay"
	// UnfinishedFile exists from the start of a run until it or a later one has
	// published. It holds a random name for that attempt.
	UnfinishedFile = CacheDir + "/runner.unfinished"
)

// A Manifest describes the tables in a run's folder.
type Manifest struct {
	Format int `json:"format"`
	// Complete is false while the tables are being replaced. The manifest then
	// holds only their names, old and new, and whose they are.
	Complete   bool       `json:"complete"`
	Experiment Experiment `json:"experiment"`
	Build      Build      `json:"build"`
	// CPU names the vector path of the process that published the run.
	CPU      string    `json:"cpu"`
	Host     string    `json:"host"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
	// Failures, Warnings and Notes are what the tasks reported, the gravest first.
	Failures  Messages   `json:"failures,omitzero"`
	Warnings  Messages   `json:"warnings,omitzero"`
	Notes     Messages   `json:"notes,omitzero"`
	Times     []Time     `json:"times"`
	CellTimes []CellTime `json:"cell_times,omitempty"`
	Data      []DataFile `json:"data,omitempty"`
	Tables    []Table    `json:"tables"`
}

// TableNames lists the tables in order.
func (m Manifest) TableNames() []string {
	names := make([]string, len(m.Tables))
	for i, t := range m.Tables {
		names[i] = t.Name
	}
	return names
}

// Messages counts messages, and holds the first few.
type Messages struct {
	Count int      `json:"count"`
	First []string `json:"first"`
}

// An Experiment is what was asked for, with every setting resolved.
type Experiment struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Seed        uint64 `json:"seed"`
	// Stages lists each after its inputs.
	Stages []Stage `json:"stages"`
	// Metrics says for each metric which values are better, such as [Lower].
	Metrics map[string]string `json:"metrics,omitempty"`
	// Withheld says that the stages lack their secrets, which are in [SecretsFile].
	Withheld bool   `json:"withheld,omitempty"`
	Origin   Origin `json:"origin,omitzero"`
	Recipe   Recipe `json:"recipe,omitzero"`
	// Replay marks one replicate of another run.
	Replay bool `json:"replay,omitempty"`
}

// Stage returns the named stage, or the zero Stage.
func (e Experiment) Stage(name string) Stage {
	if i := slices.IndexFunc(e.Stages, func(s Stage) bool { return s.Name == name }); i >= 0 {
		return e.Stages[i]
	}
	return Stage{}
}

// Upstream names a stage and all those that it comes from.
func (e Experiment) Upstream(name string) map[string]bool {
	upstream := map[string]bool{name: true}
	for _, s := range slices.Backward(e.Stages) {
		if upstream[s.Name] {
			for _, input := range s.From {
				upstream[input] = true
			}
		}
	}
	return upstream
}

// A Stage is one named part of an experiment.
type Stage struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind"`
	From     []string        `json:"from,omitempty"`
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Decode reads the stage's settings, if it has any, into a value of their shape.
func (s Stage) Decode(into any) error {
	if s.Settings == nil {
		return nil
	}
	if err := json.Unmarshal(s.Settings, into); err != nil {
		return fmt.Errorf("the manifest's settings of %s: %w; use the program that made the run", s.Name, err)
	}
	return nil
}

// A Build identifies the program that made a run.
type Build struct {
	ID      string `json:"id"`
	Version string `json:"version"`
	// Commit is that of the source, if the go command knew it. It ends in +dirty if files had been edited.
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// A Table describes one folder of Parquet parts.
type Table struct {
	Name string `json:"name"`
	// Stage and Kind are the name and kind of the stage that makes the table.
	Stage string `json:"stage"`
	Kind  string `json:"kind"`
	// Keys are the columns that publishing puts in front of Columns.
	Keys    table.Schema `json:"keys"`
	Columns table.Schema `json:"columns"`
	// Parts is filled in by publishing.
	Parts []Part `json:"parts"`
}

// Rows returns the number of rows in all parts.
func (t Table) Rows() int {
	rows := 0
	for _, p := range t.Parts {
		rows += p.Rows
	}
	return rows
}

// A Part is one file of a table.
type Part struct {
	File   string `json:"file"`
	Rows   int    `json:"rows"`
	SHA256 string `json:"sha256"`
}

// partName matches the files that the runner writes in a table's folder. The
// piece of their hash sets them apart from any other program's parts.
var partName = regexp.MustCompile(`^part-\d{3,}-[0-9a-f]{12}\.parquet$`)

// CheckName returns an error if a table's folder cannot have this name.
func CheckName(name string) error {
	if name == "" || strings.ContainsAny(name, "/\\\x00") || strings.ContainsAny(name[:1], "._") {
		return fmt.Errorf(`%q cannot name a table: it must not start with "." or "_", or hold a slash`, name)
	}
	return nil
}

// ReadManifest returns an error that wraps fs.ErrNotExist if there is none.
func ReadManifest(dir string) (Manifest, error) {
	path := filepath.Join(dir, ManifestName)
	data, err := os.ReadFile(path)
	if err != nil {
		return Manifest{}, err
	}
	// A wrong type stops no other field from being decoded, so the format of a newer manifest is known.
	var m Manifest
	err = json.Unmarshal(data, &m)
	switch {
	case m.Format > Format:
		return Manifest{}, fmt.Errorf("%s has format %d, and this runner reads formats up to %d: use a newer runner", path, m.Format, Format)
	case err != nil || m.Format < 1 || slices.ContainsFunc(m.Tables, Table.malformed):
		return Manifest{}, fmt.Errorf("%s is damaged or was not written by the runner: move it away, and run the experiment again", path)
	}
	return m, nil
}

func (t Table) malformed() bool {
	return CheckName(t.Name) != nil || slices.ContainsFunc(t.Parts, func(p Part) bool { return !partName.MatchString(p.File) })
}
