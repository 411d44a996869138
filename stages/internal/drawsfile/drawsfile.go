// Package drawsfile reads users' files of draws, which have a row for each draw and a column for each variable.
package drawsfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Source is the rows of a file that belong to one target.
type Source struct {
	File setting.File     `json:"file"`
	Read datafile.Options `json:"read,omitzero"`
	// Where holds the value that the rows have in each of these columns.
	Where setting.Named[table.Value] `json:"where,omitempty"`
}

// Draws are the rows of a source. There is at least one.
type Draws struct {
	Source
	Table *datafile.Table
	Rows  []int
	// variables holds the target's variables by their [datafile.Key].
	variables map[string][]string
}

// Select finds a target's rows by those of its key columns that the file has. The case's values
// come before its label, which depends on their order. A file with a single target may call it anything.
func Select(file setting.File, read datafile.Options, target, label string, values setting.Named[table.Value], variables []string) (*Draws, error) {
	// Stan writes its settings and times among the draws.
	read.Comments = cmp.Or(read.Comments, "skip")
	source := Source{File: file, Read: read}
	whole, err := source.Open(variables)
	if err != nil {
		return nil, err
	}
	lacks := func(name string) bool {
		_, err := whole.column(name)
		return errors.Is(err, datafile.ErrNoColumn)
	}
	source.Where = slices.DeleteFunc(slices.Clone(values), func(v setting.NamedValue[table.Value]) bool { return lacks(v.Name) })
	if len(source.Where) < len(values) && !lacks(string(column.Case)) {
		source.Where = append(source.Where, setting.NamedValue[table.Value]{Name: string(column.Case), Value: table.String(label)})
	}
	d, err := source.Open(variables)
	if err != nil {
		return nil, err
	}
	if _, row := d.varies(column.Target); row >= 0 {
		source.Where = append(source.Where, setting.NamedValue[table.Value]{Name: string(column.Target), Value: table.String(target)})
		if d, err = source.Open(variables); err != nil {
			return nil, err
		}
	}
	if c, row := d.varies(column.Case); row >= 0 {
		return nil, c.Errorf(row, "the cases %q and %q would be pooled; give the targets stage the file's cases, or keep one in the file", c.Text(d.Rows[0]), c.Text(row))
	}
	return d, nil
}

// varies returns a column of texts and the first of the rows that differs from the others in it, or -1.
func (d *Draws) varies(name table.Text) (*datafile.Column, int) {
	c, err := d.column(string(name))
	if err != nil {
		return nil, -1
	}
	for _, row := range d.Rows {
		if c.Text(row) != c.Text(d.Rows[0]) {
			return c, row
		}
	}
	return c, -1
}

// CheckOneSampler refuses the draws of several samplers.
func (d *Draws) CheckOneSampler() error {
	if c, row := d.varies(column.Sampler); row >= 0 {
		return c.Errorf(row, "the file has draws of both %q and %q; give each sampler a file and a stage of its own", c.Text(d.Rows[0]), c.Text(row))
	}
	return nil
}

// Open reads the file, and finds the rows of a target with these variables.
func (s Source) Open(variables []string) (*Draws, error) {
	t, err := datafile.Read(string(s.File), s.Read)
	if err != nil {
		return nil, err
	}
	d := &Draws{s, t, make([]int, t.Rows()), map[string][]string{}}
	for _, name := range variables {
		key := datafile.Key(name)
		d.variables[key] = append(d.variables[key], name)
	}
	for row := range d.Rows {
		d.Rows[row] = row
	}
	for _, key := range s.Where {
		if err := d.keep(key.Name, key.Value); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// dotted spells z[1,2] as Stan does, z.1.2.
var dotted = strings.NewReplacer("[", ".", ",", ".", "]", "")

// column finds the column of a name. Letter case and punctuation count only if they
// alone tell the name from one of the variables, as they tell Sigma from sigma.
func (d *Draws) column(name string) (*datafile.Column, error) {
	alike := d.variables[datafile.Key(name)]
	other := slices.IndexFunc(alike, func(variable string) bool { return variable != name })
	if other < 0 {
		return d.Table.Column(name)
	}
	for _, spelling := range []string{name, dotted.Replace(name)} {
		if slices.ContainsFunc(d.Table.Columns, func(c *datafile.Column) bool { return c.Name == spelling }) {
			return d.Table.Column(spelling)
		}
	}
	return nil, fmt.Errorf("%s: %w %q, spelled exactly so, since the model also has %s", d.File, datafile.ErrNoColumn, name, alike[other])
}

// keep leaves the rows that have this value in the column of this name.
func (d *Draws) keep(name string, value table.Value) error {
	c, err := d.column(name)
	if err != nil {
		return err
	}
	kept, wanted := d.Rows[:0], fmt.Sprintf("%q", value.Text)
	for _, row := range d.Rows {
		if value.Number == nil {
			if c.Text(row) == value.Text {
				kept = append(kept, row)
			}
		} else if x, err := c.Number(row); err != nil && !c.IsGap(row) {
			return err
		} else if err == nil && x == *value.Number {
			kept = append(kept, row)
		}
	}
	if value.Number != nil {
		wanted = fmt.Sprint(*value.Number)
	}
	if d.Rows = kept; len(kept) == 0 {
		return fmt.Errorf("%s has no draws for this target, whose %s is %s; add them, or leave the case out", d.File, name, wanted)
	}
	return nil
}

// Numbers returns the rows' numbers in the column of this name, and that column.
func (d *Draws) Numbers(name string) ([]float64, *datafile.Column, error) {
	c, err := d.column(name)
	if err != nil {
		return nil, nil, err
	}
	values := make([]float64, len(d.Rows))
	for i, row := range d.Rows {
		if values[i], err = c.Number(row); err != nil {
			return nil, c, err
		}
	}
	return values, c, nil
}
