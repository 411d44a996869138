package stages

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// Check holds the replay's results, in the folder replayed, against what the
// original run stored of the replicate. It returns the number of stored rows,
// and an error unless all have the same bits.
func (r *Replay) Check(replayed *results.Folder) (rows int, err error) {
	for _, t := range r.checkedTables() {
		stored, err := r.fingerprints(r.original, t)
		if err != nil {
			return 0, err
		}
		fresh, err := r.fingerprints(replayed, t)
		if err != nil {
			return 0, err
		}
		// The original run may have thinned its draws.
		if !isSubsequence(stored, fresh) {
			return 0, fmt.Errorf("%v does not come out as in the table %s; %s", r, t.Name, r.suspect(replayed))
		}
		rows += len(stored)
	}
	return rows, nil
}

// checkedTables lists the tables to check: the failures, and the metrics or, if
// there are none, the draws, which take far longer to search.
func (r *Replay) checkedTables() (tables []results.Table) {
	all := r.Tables()
	last := all[len(all)-1].Stage
	for _, t := range all {
		telling := t.Kind == results.Metrics || t.Output() == results.Failures || t.Stage == last && t.Output() == results.Draws
		if telling && r.original.Has(t.Stage, t.Output()) {
			// An earlier release stored fewer columns.
			stored, _ := r.original.Table(t.Name)
			t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(f table.Field) bool { return !slices.Contains(stored.Columns, f) })
			tables = append(tables, t)
		}
	}
	return tables
}

func (r *Replay) suspect(replayed *results.Folder) string {
	if then := r.original.Build; then.ID != replayed.Build.ID {
		return fmt.Sprintf("another build (%s, %s) made the run, so replay it with that one", then.Version, then.ID)
	}
	return "its data files may have changed, or its model may not give the same value twice"
}

func isSubsequence(part, whole []uint64) bool {
	for _, x := range whole {
		if len(part) > 0 && part[0] == x {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// fingerprints hashes each row that a folder's table t has of the replicate.
func (r *Replay) fingerprints(folder *results.Folder, t results.Table) (hashes []uint64, err error) {
	names := []string{string(column.Target), string(column.Case), string(column.Sampler)}
	for _, f := range t.Columns {
		names = append(names, f.Name)
	}
	for batch, err := range folder.Search(t.Name, r.filter(), names...) {
		if err != nil {
			return nil, err
		}
		first, end := r.ownRows(batch)
		if first == end && len(hashes) > 0 {
			break
		}
		hashes = append(hashes, hashRows(batch, t.Columns, first, end)...)
	}
	return hashes, nil
}

// filter keeps the row groups that may hold the replicate.
func (r *Replay) filter() table.Filter {
	values := r.key.Values()
	values[string(column.Replicate)] = table.Number(float64(r.replicate.Number))
	return table.Matching(values)
}

// ownRows finds the rows of the replicate, which lie together.
func (r *Replay) ownRows(batch table.Batch) (first, end int) {
	wanted, replicates := r.replicate, column.Replicate.Of(batch)
	if !slices.Contains(replicates, int64(wanted.Number)) {
		return 0, 0
	}
	targets, cases, samplers := column.Target.Of(batch), column.Case.Of(batch), column.Sampler.Of(batch)
	own := func(i int) bool {
		return replicates[i] == int64(wanted.Number) && targets[i] == wanted.Target && cases[i] == wanted.Case && samplers[i] == wanted.Sampler
	}
	for first < batch.Len() && !own(first) {
		first++
	}
	end = first
	for end < batch.Len() && own(end) {
		end++
	}
	return first, end
}

var fingerprintSeed = maphash.MakeSeed()

func hashRows(batch table.Batch, columns table.Schema, first, end int) []uint64 {
	if first == end {
		return nil
	}
	hashes := make([]uint64, end-first)
	for _, f := range columns {
		switch f.Type {
		case table.FloatType:
			for i, x := range table.Float(f.Name).Of(batch)[first:end] {
				hashes[i] = extend(hashes[i], math.Float64bits(x))
			}
		case table.IntType:
			for i, n := range table.Int(f.Name).Of(batch)[first:end] {
				hashes[i] = extend(hashes[i], n)
			}
		case table.TextType:
			for i, s := range table.Text(f.Name).Of(batch)[first:end] {
				hashes[i] = extend(hashes[i], s)
			}
		}
	}
	return hashes
}

// extend returns the hash of a row with one more value.
func extend[T comparable](hash uint64, value T) uint64 {
	return maphash.Comparable(fingerprintSeed, struct {
		hash  uint64
		value T
	}{hash, value})
}
