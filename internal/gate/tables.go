package gate

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Likeness says how alike the tables of two runs are.
type Likeness int

// The likenesses, from the least.
const (
	Different Likeness = iota
	// SameValues allows for new tables and columns, renamed stages and another encoding.
	SameValues
	SameBytes
)

// compareTables says how alike the runs are, and finds the tables that changed with no metric to test them by.
func compareTables(baseline, candidate *results.Folder, names stageNames) (least Likeness, unmeasured []Finding, err error) {
	least = SameBytes
	if len(candidate.Tables) > len(baseline.Tables) {
		least = SameValues
	}
	measured := measuredStages(baseline.Experiment)
	for _, a := range baseline.Tables {
		if least == Different && measured[a.Stage] {
			continue
		}
		likeness, verdict := Different, Missing
		if b, absent := candidate.Table(results.TableName(names.of(a.Stage), a.Output())); absent == nil {
			verdict = Untested
			if likeness, err = compareTable(baseline, candidate, a, b, names); err != nil {
				return Different, nil, err
			}
		}
		least = min(least, likeness)
		if likeness == Different && !measured[a.Stage] {
			unmeasured = append(unmeasured, plain(Key{Table: a.Name}, verdict, math.NaN(), math.NaN()))
		}
	}
	return least, unmeasured, nil
}

// measuredStages finds the metrics stages, all that they come from, and all that comes from them.
func measuredStages(e results.Experiment) map[string]bool {
	measured, after := map[string]bool{}, map[string]bool{}
	for _, s := range e.Stages {
		if s.Kind == results.Metrics {
			maps.Copy(measured, e.Upstream(s.Name))
		}
		if s.Kind == results.Metrics || slices.ContainsFunc(s.From, func(input string) bool { return after[input] }) {
			measured[s.Name], after[s.Name] = true, true
		}
	}
	return measured
}

func compareTable(baseline, candidate *results.Folder, a, b results.Table, names stageNames) (Likeness, error) {
	fields, theirFields := slices.Concat(a.Keys, a.Columns), slices.Concat(b.Keys, b.Columns)
	switch {
	case slices.Equal(a.Parts, b.Parts):
		return SameBytes, nil
	case a.Rows() != b.Rows() || slices.ContainsFunc(fields, func(f table.Field) bool { return !slices.Contains(theirFields, f) }):
		return Different, nil
	}
	seed := maphash.MakeSeed()
	ours, err := hashColumns(baseline, a.Name, fields, names, seed)
	if err != nil {
		return Different, err
	}
	theirs, err := hashColumns(candidate, b.Name, fields, nil, seed)
	if err != nil || !slices.Equal(ours, theirs) {
		return Different, err
	}
	return SameValues, nil
}

// hashColumns streams a table, since its draws may not fit in memory.
func hashColumns(folder *results.Folder, name string, fields table.Schema, names stageNames, seed maphash.Seed) ([]uint64, error) {
	sums := make([]uint64, len(fields))
	for batch, err := range folder.Batches(name) {
		if err != nil {
			return nil, err
		}
		for i, f := range fields {
			// A column yields values for its own type alone.
			for _, x := range table.Float(f.Name).Of(batch) {
				sums[i] = extend(seed, sums[i], math.Float64bits(x))
			}
			for _, n := range table.Int(f.Name).Of(batch) {
				sums[i] = extend(seed, sums[i], n)
			}
			for _, text := range table.Text(f.Name).Of(batch) {
				if f == column.Target.Field() {
					text = names.of(text)
				}
				sums[i] = extend(seed, sums[i], text)
			}
		}
	}
	return sums, nil
}

// extend returns the hash of a sequence with one more value.
func extend[T comparable](seed maphash.Seed, sum uint64, value T) uint64 {
	return maphash.Comparable(seed, struct {
		sum   uint64
		value T
	}{sum, value})
}
