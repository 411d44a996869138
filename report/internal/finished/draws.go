package finished

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// These limits keep an excerpt small however large its table is.
const (
	mostVariables = 16
	mostChains    = 16
	mostDraws     = 1 << 14
)

// An Excerpt holds the first replicate of each cell of a table's first targets.
type Excerpt struct {
	Cells  []*Draws
	Labels Labels
	// More reports that the table goes on with other targets.
	More bool
	// All counts the cells of the whole table.
	All int
}

// Draws are the kept states of one replicate.
type Draws struct {
	Cell
	Replicate int64
	// Variables lists the first of those that are defined in every draw, and
	// Undefined those that are in only some.
	Variables, Undefined []string
	Chains               []*Chain
}

// A Chain holds evenly spaced draws.
type Chain struct {
	Number     int64
	Iterations []float64
	Values     map[string][]float64
	// One in stride of the seen draws is held.
	seen, stride int
}

// ReadExcerpt reads a table of draws as far as the given number of targets.
func ReadExcerpt(run *results.Folder, t results.Table, targets int) (Excerpt, error) {
	labels, err := ReadLabels(run, t.Stage)
	if err != nil {
		return Excerpt{}, err
	}
	e := Excerpt{Labels: labels}
	if main, err := run.Table(t.Stage); err == nil {
		e.All = main.Rows()
	}
	var d *Draws
	// given says which variables the first draw of d has. A case may lack some altogether.
	var given map[string]bool
	for batch, err := range run.Search(t.Name, firstReplicates()) {
		if err != nil {
			return e, err
		}
		replicates, chains, iterations := column.Replicate.Of(batch), column.Chain.Of(batch), column.Iteration.Of(batch)
		names, values := variablesOf(t, batch)
		for row, cell := range Cells(batch) {
			if d == nil || d.Cell != cell {
				if e.More = d != nil && d.Target != cell.Target && len(e.ByTarget()) == targets; e.More {
					return e, nil
				}
				d, given = &Draws{Cell: cell, Replicate: replicates[row]}, map[string]bool{}
				for _, name := range names {
					if len(d.Variables) < mostVariables {
						if given[name] = !math.IsNaN(values[name][row]); given[name] {
							d.Variables = append(d.Variables, name)
						}
					}
				}
				if len(d.Variables) > 0 {
					e.Cells = append(e.Cells, d)
				}
			}
			if replicates[row] == d.Replicate && chains[row] <= mostChains {
				for name, defined := range given {
					if math.IsNaN(values[name][row]) == defined {
						delete(given, name)
						d.leaveOut(name)
					}
				}
				d.chain(chains[row]).add(iterations[row], d.Variables, values, row)
			}
		}
	}
	return e, nil
}

// firstReplicates rejects the row groups that only go on with one cell's later replicates.
func firstReplicates() table.Filter {
	var current Cell
	var first float64
	return func(bounds table.Bounds) bool {
		var low, high Cell
		texts := func(c table.Text) (string, string) {
			low, high := bounds(string(c))
			return low.Text, high.Text
		}
		low.Target.Stage, high.Target.Stage = texts(column.Target)
		low.Target.Case, high.Target.Case = texts(column.Case)
		low.Sampler, high.Sampler = texts(column.Sampler)
		replicate, _ := bounds(string(column.Replicate))
		if low != high || replicate.Number == nil {
			return true
		}
		if low != current {
			current, first = low, *replicate.Number
		}
		return *replicate.Number <= first
	}
}

func variablesOf(t results.Table, batch table.Batch) ([]string, map[string][]float64) {
	var names []string
	values := map[string][]float64{}
	for _, field := range t.Columns {
		if field.Type == table.FloatType && field != column.LogDensity.Field() {
			names, values[field.Name] = append(names, field.Name), table.Float(field.Name).Of(batch)
		}
	}
	slices.SortStableFunc(names, ScalarsFirst)
	return names, values
}

// leaveOut drops a variable that is undefined in some draws, since the others are no sample of it.
func (d *Draws) leaveOut(variable string) {
	d.Variables = slices.DeleteFunc(d.Variables, func(name string) bool { return name == variable })
	d.Undefined = append(d.Undefined, variable)
	for _, c := range d.Chains {
		delete(c.Values, variable)
	}
}

func (d *Draws) chain(number int64) *Chain {
	if len(d.Chains) == 0 || d.Chains[len(d.Chains)-1].Number != number {
		d.Chains = append(d.Chains, &Chain{Number: number, Values: map[string][]float64{}, stride: 1})
	}
	return d.Chains[len(d.Chains)-1]
}

func (c *Chain) add(iteration int64, variables []string, values map[string][]float64, row int) {
	if c.seen++; (c.seen-1)%c.stride != 0 {
		return
	}
	c.Iterations = append(c.Iterations, float64(iteration))
	for _, name := range variables {
		c.Values[name] = append(c.Values[name], values[name][row])
	}
	if len(c.Iterations) > mostDraws {
		c.stride, c.Iterations = 2*c.stride, everyOther(c.Iterations)
		for name, held := range c.Values {
			c.Values[name] = everyOther(held)
		}
	}
}

func everyOther(values []float64) []float64 {
	for i := 0; i < len(values); i += 2 {
		values[i/2] = values[i]
	}
	return values[:(len(values)+1)/2]
}

// Pooled returns a variable's draws from all chains.
func (d *Draws) Pooled(variable string) []float64 {
	var pooled []float64
	for _, c := range d.Chains {
		pooled = append(pooled, c.Values[variable]...)
	}
	return pooled
}

// ByTarget groups the cells.
func (e Excerpt) ByTarget() []grouping.Group[Target, *Draws] {
	return grouping.By(e.Cells, func(d *Draws) Target { return d.Target })
}

// Samplers lists the cells' samplers.
func (e Excerpt) Samplers() []string {
	return grouping.Distinct(e.Cells, func(d *Draws) string { return d.Sampler })
}

// Name names one of the excerpt's targets.
func (e Excerpt) Name(t Target) string {
	targets := grouping.Distinct(e.Cells, func(d *Draws) Target { return d.Target })
	if e.More {
		return Namer(targets)(t)
	}
	return Titler(targets)(t)
}

// Title names one of the excerpt's cells.
func (e Excerpt) Title(d *Draws) string {
	if target := e.Name(d.Target); target != "" {
		return d.Sampler + " on " + target
	}
	return d.Sampler
}

// Join visits the rows of another of the stage's tables, if it has it, that belong to the
// excerpt: to its replicates or, in a table without any, to its targets. The
// function columns picks a batch's columns and returns the visitor of its rows.
func (e Excerpt) Join(run *results.Folder, stage, output string, columns func(table.Batch) func(cell Cell, row int)) error {
	if !run.Has(stage, output) {
		return nil
	}
	wanted := map[Cell]int64{}
	for _, d := range e.Cells {
		wanted[d.Cell], wanted[Cell{Target: d.Target}] = d.Replicate, table.NullInt
	}
	for batch, err := range run.Search(results.TableName(stage, output), firstReplicates()) {
		if err != nil {
			return err
		}
		visit, replicates := columns(batch), orElse(column.Replicate, batch, table.NullInt)
		for row, cell := range Cells(batch) {
			if replicate, ok := wanted[cell]; ok && replicate == replicates[row] {
				visit(cell, row)
			}
		}
	}
	return nil
}
