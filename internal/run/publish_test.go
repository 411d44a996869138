package run

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

const (
	index = table.Int("index")
	value = table.Float("value")
	scale = table.Float("scale")
)

type rangeSpec struct {
	From, To int
	Scale    float64
}

// hook runs at the start of each task.
var hook = func(*pipeline.Job, rangeSpec) error { return nil }

func setHook(t *testing.T, f func(*pipeline.Job, rangeSpec) error) {
	t.Helper()
	old := hook
	hook = f
	t.Cleanup(func() { hook = old })
}

var rangeKind = pipeline.Register("range", func(_ context.Context, job *pipeline.Job, s rangeSpec) error {
	if err := hook(job, s); err != nil {
		return err
	}
	w := table.NewWriter(job.Output("rows"), table.NewSchema(index, value))
	for i := s.From; i < s.To; i++ {
		w.Row(i, float64(i)*s.Scale)
	}
	return w.Close()
})

// A study has one key for each scale, and the same rows in each of its tables.
type study struct {
	tables      []string
	scales      []float64
	rows, shard int
	volatile    bool
}

func small(scales ...float64) study {
	return study{tables: []string{"a", "b"}, scales: scales, rows: 4, shard: 2}
}

func (s study) plan() Plan {
	plan := Plan{Experiment: results.Experiment{Name: "study", Seed: 1}}
	for _, name := range s.tables {
		plan.Tables = append(plan.Tables, results.Table{Name: name, Keys: table.NewSchema(scale), Columns: table.NewSchema(index, value)})
	}
	plan.Steps = func(yield func(Step) bool) {
		for _, x := range s.scales {
			for from := 0; from < s.rows; from += s.shard {
				to := min(from+s.shard, s.rows)
				step := Step{Task: rangeKind.Task(rangeSpec{from, to, x}), Key: []table.Value{table.Number(x)}}
				step.Task.Volatile = s.volatile
				for _, name := range s.tables {
					step.Pieces = append(step.Pieces, Piece{name, "rows", to - from})
				}
				if !yield(step) {
					return
				}
			}
		}
	}
	return plan
}

func (s study) try(dir string) (pipeline.Summary, error) {
	return Run(context.Background(), dir, s.plan(), Options{Options: pipeline.Options{Jobs: 1}})
}

func (s study) run(t *testing.T, dir string) pipeline.Summary {
	t.Helper()
	summary, err := s.try(dir)
	must(t, err)
	return summary
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

// parts returns the contents of the published parts by path.
func parts(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(dir), "*/*.parquet")
	must(t, err)
	files := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(filepath.Join(dir, path))
		must(t, err)
		files[path] = string(data)
	}
	return files
}

func put(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func TestPublishedRowsHaveTheirKeys(t *testing.T) {
	dir := t.TempDir()
	small(1, 10).run(t, dir)
	folder, err := results.Open(dir)
	must(t, err)
	rows, err := folder.Read("b")
	must(t, err)
	if got := value.Of(rows); !slices.Equal(got, []float64{0, 1, 2, 3, 0, 10, 20, 30}) {
		t.Errorf("values: %v", got)
	}
	if got := scale.Of(rows); !slices.Equal(got, []float64{1, 1, 1, 1, 10, 10, 10, 10}) {
		t.Errorf("keys: %v", got)
	}
	if folder.Outdated || folder.Tables[1].Rows() != 8 || folder.Experiment.Name != "study" {
		t.Errorf("folder: %+v", folder)
	}
	_, err = folder.Read("c")
	wantError(t, err, "its tables are a, b")
}

func TestTableWithoutRowsKeepsItsSchema(t *testing.T) {
	dir := t.TempDir()
	small().run(t, dir)
	folder, err := results.Open(dir)
	must(t, err)
	rows, err := folder.Read("a")
	must(t, err)
	if rows.Len() != 0 || !slices.Equal(rows.Schema(), table.NewSchema(scale, index, value)) {
		t.Errorf("%d rows of %v", rows.Len(), rows.Schema())
	}
}

func TestBytesDoNotDependOnShards(t *testing.T) {
	s := study{tables: []string{"a"}, scales: []float64{1, 2, 3, 4, 5}, rows: 25_000, shard: 25_000}
	whole, split := t.TempDir(), t.TempDir()
	s.run(t, whole)
	s.shard = 777
	s.run(t, split)
	if got := parts(t, split); len(got) != 3 || !maps.Equal(got, parts(t, whole)) {
		t.Errorf("%v differ from %v", slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(parts(t, whole))))
	}
}

func TestReplacedResultsComeBackUntilCollected(t *testing.T) {
	dir := t.TempDir()
	small(1).run(t, dir)
	first := parts(t, dir)
	small(2).run(t, dir)
	if summary := small(1).run(t, dir); summary.Ran != 0 || !maps.Equal(parts(t, dir), first) {
		t.Errorf("going back ran %d tasks", summary.Ran)
	}
	freed, err := Collect(t.Context(), dir)
	must(t, err)
	if kept, lost := small(1).run(t, dir).Ran, small(2).run(t, dir).Ran; freed.Files != 3 || kept != 0 || lost != 3 {
		t.Errorf("freed %d entries, and then ran %d and %d tasks", freed.Files, kept, lost)
	}
}

var errCrash = errors.New("crash")

// crashAt runs the study until the first task with this scale.
func (s study) crashAt(t *testing.T, dir string, x float64, cause error) {
	t.Helper()
	old := hook
	defer func() { hook = old }()
	hook = func(_ *pipeline.Job, spec rangeSpec) error {
		if spec.Scale == x {
			return cause
		}
		return nil
	}
	if _, err := s.try(dir); !errors.Is(err, cause) {
		t.Fatalf("got %v, want %v", err, cause)
	}
}

func TestStoppedRunLeavesEarlierTablesAndResumes(t *testing.T) {
	dir := t.TempDir()
	small(1).run(t, dir)
	before := parts(t, dir)
	small(2, 3).crashAt(t, dir, 3, errCrash)
	folder, err := results.Open(dir)
	must(t, err)
	if !folder.Outdated || !maps.Equal(parts(t, dir), before) {
		t.Errorf("outdated: %v, or the tables changed", folder.Outdated)
	}
	_, err = Collect(t.Context(), dir)
	must(t, err)
	if summary := small(2, 3).run(t, dir); summary.Cached != 2 {
		t.Errorf("resuming reused %d tasks", summary.Cached)
	}
}

func TestSecondRunIsToldTheHolder(t *testing.T) {
	dir := t.TempDir()
	setHook(t, func(*pipeline.Job, rangeSpec) error {
		_, err := small(2).try(dir)
		return err
	})
	_, err := small(1).try(dir)
	wantError(t, err, "is in use by process ")
}

func TestUsersFilesSurvive(t *testing.T) {
	dir := t.TempDir()
	mine := []string{"notes.txt", "a/notes.txt", "b/plots/x.png", "_cache/mine", "backup/part-000-0123456789ab.parquet"}
	for _, name := range mine {
		put(t, filepath.Join(dir, name), name)
	}
	small(1).run(t, dir)
	renamed := small(2)
	renamed.tables = []string{"a", "c"}
	renamed.run(t, dir)
	_, err := Collect(t.Context(), dir)
	must(t, err)
	for _, name := range mine {
		if data, err := os.ReadFile(filepath.Join(dir, name)); string(data) != name {
			t.Errorf("%s: %q, %v", name, data, err)
		}
	}
	if got := parts(t, dir); len(got) != 3 {
		t.Errorf("parts: %v", slices.Collect(maps.Keys(got)))
	}
}

func TestFolderIsRefusedBeforeWork(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a":                    {"", "is in the way"},
		"a/part-00000.parquet": {"", "the runner did not write"},
		"_manifest.json":       {`{"mine": true}`, "was not written by the runner"},
		"./_manifest.json":     {`{"tables": 3, "format": 2}`, "use a newer runner"},
		"././_manifest.json":   {`{"format": 1, "tables": [{"name": "../x"}]}`, "damaged"},
	} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, name), c.text)
		_, err := small(1).try(dir)
		wantError(t, err, c.want)
		if files, _ := os.ReadDir(dir); len(files) != 1 || !errors.As(err, &RefusedError{}) {
			t.Errorf("%s: the folder holds %v after %#v", name, files, err)
		}
	}
}

func TestDamagedPartIsRefusedAndRestored(t *testing.T) {
	dir := t.TempDir()
	small(1).run(t, dir)
	before := parts(t, dir)
	for path := range before {
		must(t, os.Truncate(filepath.Join(dir, path), 100))
	}
	folder, err := results.Open(dir)
	must(t, err)
	_, err = folder.Read("a")
	wantError(t, err, "is damaged")
	small(1).run(t, dir)
	if !maps.Equal(parts(t, dir), before) {
		t.Error("the parts were not restored")
	}
}

func TestKillWhilePublishingIsMended(t *testing.T) {
	dir := t.TempDir()
	small(1).run(t, dir)
	put(t, filepath.Join(dir, "a/notes.txt"), "mine")
	previous, err := results.ReadManifest(dir)
	must(t, err)
	must(t, markIncomplete(dir, results.Experiment{}, previous.TableNames()))
	must(t, os.MkdirAll(filepath.Join(dir, asideDir), 0o777))
	must(t, os.Rename(filepath.Join(dir, "a"), filepath.Join(dir, asideDir, "a")))
	_, err = results.Open(dir)
	wantError(t, err, "has not finished")

	next, fresh := small(2), t.TempDir()
	next.tables = []string{"c"}
	next.run(t, dir)
	next.run(t, fresh)
	if _, err := os.Stat(filepath.Join(dir, "a/notes.txt")); err != nil || !maps.Equal(parts(t, dir), parts(t, fresh)) {
		t.Errorf("%v, parts %v", err, slices.Collect(maps.Keys(parts(t, dir))))
	}
}

func TestVolatileWorkIsReusedOnlyToResume(t *testing.T) {
	dir, s := t.TempDir(), small(1, 2)
	s.volatile = true
	// The task that writes the tables is reused whenever its inputs are the same.
	want := func(when string, ran int) {
		t.Helper()
		if got := s.run(t, dir).Ran; got != ran {
			t.Errorf("%s, %d tasks ran; want %d", when, got, ran)
		}
	}
	want("at first", 5)
	want("after a finished run", 4)
	s.crashAt(t, dir, 2, syscall.ENOSPC)
	want("after a full disk", 2)
	s.crashAt(t, dir, 2, errCrash)
	want("after the outside program crashed", 4)
}

func TestAForcedRunResumes(t *testing.T) {
	for _, volatile := range []bool{false, true} {
		dir, s := t.TempDir(), small(1, 10)
		s.volatile = volatile
		// ran runs until the task after the first limit ones, and returns how many of them finished.
		ran := func(force bool, limit int) (finished int) {
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			setHook(t, func(*pipeline.Job, rangeSpec) error {
				if finished == limit {
					cancel()
					return ctx.Err()
				}
				finished++
				return nil
			})
			_, _ = Run(ctx, dir, s.plan(), Options{Options: pipeline.Options{Jobs: 1, Force: force}})
			return finished
		}
		got, want := []int{ran(false, 2), ran(true, 3), ran(true, 9), ran(true, 9)}, []int{2, 3, 1, 4}
		if volatile {
			want[2] = 4
		}
		if !slices.Equal(got, want) {
			t.Errorf("volatile %v: the runs computed %v tasks, want %v", volatile, got, want)
		}
	}
}

func TestSearchReadsOnlyWhatMayMatch(t *testing.T) {
	const groupRows = 682 * 1024
	dir := t.TempDir()
	study{tables: []string{"a"}, scales: []float64{1, 2}, rows: groupRows + 10, shard: groupRows}.run(t, dir)
	folder, err := results.Open(dir)
	must(t, err)
	for _, c := range []struct {
		match map[string]table.Value
		rows  int
	}{
		{map[string]table.Value{"scale": table.Number(2), "index": table.Number(groupRows + 9)}, 10},
		{map[string]table.Value{"scale": table.Number(1), "index": table.Number(0)}, groupRows},
		{map[string]table.Value{"scale": {}, "index": table.Number(groupRows)}, 20},
		{map[string]table.Value{"scale": table.Number(1.5)}, 0},
	} {
		found, err := table.Collect(folder.Search("a", table.Matching(c.match), "index"))
		must(t, err)
		if found.Len() != c.rows {
			t.Errorf("%v gave %d rows, want %d", c.match, found.Len(), c.rows)
		}
	}
}

func TestALinkToNowhereIsRefused(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink("nowhere", link))
	if _, err := small(1).try(link); !errors.As(err, &RefusedError{}) {
		t.Errorf("got %#v", err)
	}
}

func TestATableIsNotTakenForItsRun(t *testing.T) {
	dir := t.TempDir()
	small(1).run(t, dir)
	_, err := results.Open(filepath.Join(dir, "a"))
	wantError(t, err, "give its run's folder, "+dir)
}

func TestDroppedTableGoesWithoutAManifest(t *testing.T) {
	for _, lost := range [][]string{{results.ManifestName}, {results.ManifestName, results.CacheDir}} {
		dir := t.TempDir()
		s := small(1)
		s.run(t, dir)
		must(t, os.CopyFS(filepath.Join(dir, "copy"), os.DirFS(filepath.Join(dir, "b"))))
		for _, name := range lost {
			must(t, os.RemoveAll(filepath.Join(dir, name)))
		}
		s.tables = []string{"a"}
		var notes string
		_, err := Run(t.Context(), dir, s.plan(), Options{Notify: func(message string) { notes += message }})
		must(t, err)
		// With the cache gone too, nothing tells b from the user's copy.
		unknown, b := len(lost) == 2, filepath.Join(dir, "b")
		if isFolder(b) != unknown || strings.Contains(notes, b+" is no table") != unknown || !isFolder(filepath.Join(dir, "copy")) {
			t.Errorf("without %v, the parts are %v and the notes %q", lost, slices.Collect(maps.Keys(parts(t, dir))), notes)
		}
	}
}
