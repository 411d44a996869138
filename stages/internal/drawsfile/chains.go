package drawsfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Replicate is some chains, which all have draws at the same iterations.
type Replicate struct {
	Number     int
	Iterations []int64
	// Chains holds the file's row of each draw.
	Chains [][]int
}

// The largest numbers are those that a sample stage allows.
const maxReplicate, maxChain, maxIteration = 9_999_999, 1_000_000, 10_000_000_000

// A draw is the place of one of the file's rows.
type draw struct {
	replicate, chain, iteration int64
	row                         int
}

// Replicates sorts the rows, and leaves out those up to the iteration burnIn, if that is given. Without a column
// for it, all are of replicate 0, or of one chain, or their iterations count from 1 in the order of the file.
func (d *Draws) Replicates(burnIn *int) (all []Replicate, err error) {
	draws, err := d.sorted()
	if err != nil {
		return nil, err
	}
	if burnIn != nil {
		if draws = slices.DeleteFunc(draws, func(a draw) bool { return a.iteration <= int64(*burnIn) }); len(draws) == 0 {
			return nil, fmt.Errorf("%s has no iteration after the burn_in of %d; make that smaller", d.File, *burnIn)
		}
	}
	for len(draws) > 0 {
		first := draws[0]
		length := slices.IndexFunc(draws, func(a draw) bool { return a.replicate != first.replicate || a.chain != first.chain })
		if length < 0 {
			length = len(draws)
		}
		rows, iterations := make([]int, length), make([]int64, length)
		for i, a := range draws[:length] {
			rows[i], iterations[i] = a.row, a.iteration
		}
		if len(all) == 0 || all[len(all)-1].Number != int(first.replicate) {
			all = append(all, Replicate{Number: int(first.replicate), Iterations: iterations})
		}
		r := &all[len(all)-1]
		if length != len(r.Iterations) {
			return nil, d.blame(column.Chain, rows[length-1], "this chain ends after %d draws, but the replicate's first has %d; cut its chains to one length", length, len(r.Iterations))
		}
		r.Chains, draws = append(r.Chains, rows), draws[length:]
	}
	return all, nil
}

// sorted orders the rows by replicate, chain and iteration.
func (d *Draws) sorted() ([]draw, error) {
	replicates, err1 := d.indices(column.Replicate, maxReplicate)
	chains, err2 := d.indices(column.Chain, maxChain)
	iterations, err3 := d.indices(d.iterationName(), maxIteration)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	_, unnumbered := d.column(string(d.iterationName()))
	draws := make([]draw, len(d.Rows))
	for i, row := range d.Rows {
		draws[i] = draw{replicates[i], chains[i], iterations[i], row}
	}
	slices.SortFunc(draws, func(a, b draw) int {
		return cmp.Or(cmp.Compare(a.replicate, b.replicate), cmp.Compare(a.chain, b.chain), cmp.Compare(a.iteration, b.iteration), a.row-b.row)
	})
	for i := range draws {
		a := &draws[i]
		follows := i > 0 && a.replicate == draws[i-1].replicate && a.chain == draws[i-1].chain
		switch {
		case unnumbered != nil && follows:
			a.iteration = draws[i-1].iteration + 1
		case unnumbered != nil:
			a.iteration = 1
		case follows && a.iteration == draws[i-1].iteration:
			return nil, d.blame(d.iterationName(), a.row, "row %d has the same replicate, chain and iteration; number the chains in a column `chain`, and the replicates in `replicate`", draws[i-1].row+1)
		}
	}
	return draws, nil
}

// iterationName allows for ArviZ's word.
func (d *Draws) iterationName() table.Int {
	if _, err := d.column(string(column.Iteration)); errors.Is(err, datafile.ErrNoColumn) {
		return "draw"
	}
	return column.Iteration
}

// indices returns a column of whole numbers, or zeros if the file lacks it.
func (d *Draws) indices(name table.Int, most float64) ([]int64, error) {
	indices := make([]int64, len(d.Rows))
	values, c, err := d.Numbers(string(name))
	if errors.Is(err, datafile.ErrNoColumn) {
		return indices, nil
	}
	for i, x := range values {
		if x != math.Trunc(x) || x < 0 || x > most {
			return nil, c.Errorf(d.Rows[i], "%v is not a whole number from 0 to %.0f", x, most)
		}
		indices[i] = int64(x)
	}
	return indices, err
}

func (d *Draws) blame(name table.Int, row int, format string, args ...any) error {
	c, err := d.column(string(name))
	if err != nil {
		return err
	}
	return c.Errorf(row, format, args...)
}

// States holds the columns of a target's states: its log density, and then its variables.
// Those of the parameters are there, and any other may be nil.
type States []*datafile.Column

// States finds the columns, and checks the rows' numbers in them.
func (d *Draws) States(target forward.Target) (States, error) {
	space := forward.SpaceOf(target)
	parameters := len(space.Names())
	var states States
	for i, name := range append([]string{string(column.LogDensity)}, target.Variables()...) {
		c, err := d.column(name)
		required, lower, upper := 1 <= i && i <= parameters, math.Inf(-1), math.Inf(1)
		if required {
			lower, upper = space.Bounds(i - 1)
		}
		if states = append(states, c); !required && errors.Is(err, datafile.ErrNoColumn) {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, row := range d.Rows {
			// Rounding may have put a draw on its bound.
			if x, err := c.Number(row); err != nil && (required || !c.IsGap(row)) {
				return nil, err
			} else if x < lower || x > upper {
				return nil, c.Errorf(row, "%v lies outside the bounds of %s, from %v to %v; give the draws on the scale that the model is written on", x, name, lower, upper)
			}
		}
	}
	return states, nil
}

// Read fills dst with the i-th column's numbers in these rows. What the file lacks is NaN.
func (s States) Read(dst []float64, i int, rows []int) {
	for j, row := range rows {
		if dst[j] = math.NaN(); s[i] != nil {
			if x, err := s[i].Number(row); err == nil {
				dst[j] = x
			}
		}
	}
}
