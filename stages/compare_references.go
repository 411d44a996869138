package stages

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// references holds the rows of a reference file. A row applies to every series
// that has its values in the file's key columns.
type references struct {
	file *datafile.Table
	path setting.File
	keys []referenceKey
	mean *datafile.Column
	rows []stats.Reference
	// byKey finds a row by its key columns' values, joined.
	byKey map[string]int
	// settled marks the rows that have matched, and those that have no mean.
	settled []bool
	// used lists the columns that mean something.
	used []*datafile.Column
}

// A referenceKey is a key column of a reference file.
type referenceKey struct {
	*datafile.Column
	numeric bool
	// anyCase is set for names that a printed table may capitalise, such as RAPT.
	anyCase bool
	// of spells the value that the column must hold to match a series.
	of func(plan.Key, series) string
}

func readReferences(path setting.File, options datafile.Options, values plan.Columns) (*references, error) {
	// A variable may be named total or mean, and a row that matches nothing is told of.
	options.Totals = cmp.Or(options.Totals, "keep")
	file, err := datafile.Read(string(path), options)
	if err != nil {
		return nil, err
	}
	r := &references{file: file, path: path, byKey: map[string]int{}, settled: make([]bool, file.Rows())}
	if err := r.findKeys(values); err != nil {
		return nil, err
	}
	if err := r.readMeans(); err != nil {
		return nil, err
	}
	return r, r.index()
}

// optional returns nil for a column that the file lacks.
func (r *references) optional(name string) (*datafile.Column, error) {
	c, err := r.file.Column(name)
	if errors.Is(err, datafile.ErrNoColumn) {
		return nil, nil
	}
	r.used = append(r.used, c)
	return c, err
}

func (r *references) findKeys(values plan.Columns) (err error) {
	add := func(f table.Field, of func(plan.Key, series) string) {
		c, ambiguous := r.optional(f.Name)
		if err = errors.Join(err, ambiguous); c != nil {
			r.keys = append(r.keys, referenceKey{c, f.Type != table.TextType, f == column.Sampler.Field() || f == column.Metric.Field(), of})
		}
	}
	add(column.Target.Field(), func(k plan.Key, _ series) string { return k.Case.Stage })
	add(column.Case.Field(), func(k plan.Key, _ series) string { return k.Case.Label() })
	for _, c := range values {
		add(c.Field, func(k plan.Key, _ series) string {
			if value := k.Value(c); value != nil {
				return value.String()
			}
			return ""
		})
	}
	add(column.Sampler.Field(), func(k plan.Key, _ series) string { return k.SamplerName })
	add(column.Iteration.Field(), func(_ plan.Key, s series) string { return strconv.Itoa(s.iteration) })
	add(column.Metric.Field(), func(_ plan.Key, s series) string { return s.Metric })
	add(column.Variable.Field(), func(_ plan.Key, s series) string { return s.Variable })
	add(column.VariableLabel.Field(), func(_ plan.Key, s series) string { return s.Label })
	return err
}

func (r *references) readMeans() (err error) {
	// Without a metric, one mean would be held against all of them.
	if _, err := r.file.Column(string(column.Metric)); err != nil {
		return err
	}
	if r.mean, err = r.file.Column(string(column.Mean)); err != nil {
		return err
	}
	r.used = append(r.used, r.mean)
	mcse, err1 := r.optional(string(column.MCSE))
	replicates, err2 := r.optional(string(column.Replicates))
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	r.rows = make([]stats.Reference, r.file.Rows())
	for row := range r.rows {
		// A table of results has null for a mean that is undefined.
		if r.settled[row] = !given(r.mean, row); r.settled[row] {
			continue
		}
		if r.rows[row], err = readReference(row, r.mean, mcse, replicates); err != nil {
			return err
		}
	}
	if !slices.Contains(r.settled, false) {
		return r.mean.Errorf(0, "no row has a mean; fill in this column")
	}
	return nil
}

// given reports whether the column is there, and holds neither nothing nor R's NA in the row.
func given(c *datafile.Column, row int) bool {
	return c != nil && c.Text(row) != "" && c.Text(row) != "NA"
}

func readReference(row int, mean, mcse, replicates *datafile.Column) (r stats.Reference, err error) {
	if r.Mean, err = mean.Number(row); err != nil {
		return r, err
	}
	switch {
	case given(mcse, row):
		if r.MCSE, err = mcse.Number(row); err == nil && r.MCSE < 0 {
			err = mcse.Errorf(row, "an mcse cannot be negative; give the mean's standard error")
		}
	case given(replicates, row):
		var n float64
		if n, err = replicates.Number(row); err == nil && (n < 1 || n > math.MaxInt32 || n != math.Trunc(n)) {
			err = replicates.Errorf(row, "the number of replicates must be a whole number from 1; give the number behind the mean")
		}
		r.Replicates = int(n)
	default:
		err = mean.Errorf(row, "this mean has no error; give it an mcse (0 if it is exact) or its number of replicates, in a column of that name")
	}
	return r, err
}

func (r *references) index() error {
	for row := range r.rows {
		if r.settled[row] {
			continue
		}
		texts := make([]string, len(r.keys))
		for i, k := range r.keys {
			if !given(k.Column, row) {
				continue
			}
			if texts[i] = k.Text(row); k.numeric {
				x, err := k.Number(row)
				if err != nil {
					return err
				}
				texts[i] = expression.Number(x + 0).String()
			}
		}
		if _, taken := r.byKey[r.join(texts)]; taken {
			return r.mean.Errorf(row, "an earlier row has the same key, %s; remove one, or add the key column that tells them apart%s", r.describe(row), r.ignored("; no key is named "))
		}
		r.byKey[r.join(texts)] = row
	}
	return nil
}

// join makes one text of a value for each key column, which it may change.
func (r *references) join(texts []string) string {
	for i, k := range r.keys {
		if k.anyCase {
			texts[i] = strings.ToLower(texts[i])
		}
		// A table that was printed as CSV has an apostrophe before a label such as -1.
		texts[i] = strings.TrimPrefix(texts[i], "'")
	}
	return strings.Join(texts, "\x00")
}
