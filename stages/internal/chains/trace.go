package chains

import (
	"io"
	"iter"
	"math"

	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/spool"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
)

// A trace holds some columns of one replicate's rows in a table of draws, whose chains are equally long.
type trace struct {
	replicate, chains int
	// The spool has a series for each column, in which the chains lie end to end.
	spool   *spool.Spool
	columns table.Schema
}

// traces reads a table of draws, which is sorted by replicate, chain and iteration.
// A trace is valid until the next is read. A column that the table lacks is NaN.
func traces(job *pipeline.Job, in io.Reader, columns table.Schema) iter.Seq2[*trace, error] {
	return func(yield func(*trace, error) bool) {
		scratch := job.Savepoint("trace")
		defer scratch.Close()
		t := &trace{spool: spool.New(len(columns), math.MaxInt, scratch.Log("draws")), columns: columns}
		point, values, chain := make([]float64, len(columns)), make([][]float64, len(columns)), int64(0)
		for batch, err := range table.Batches(in) {
			if err != nil {
				yield(nil, err)
				return
			}
			for j, f := range columns {
				values[j] = numbers(batch, f)
			}
			chains := column.Chain.Of(batch)
			for i, replicate := range column.Replicate.Of(batch) {
				if t.chains > 0 && int(replicate) != t.replicate {
					if !yield(t, nil) {
						return
					}
					scratch.Reset()
					t.spool.Reset()
					t.chains = 0
				}
				if t.chains == 0 || chains[i] != chain {
					t.replicate, t.chains, chain = int(replicate), t.chains+1, chains[i]
				}
				for j := range point {
					point[j] = values[j][i]
				}
				if err := t.spool.Write(point); err != nil {
					yield(nil, err)
					return
				}
			}
		}
		if t.chains > 0 {
			yield(t, nil)
		}
	}
}

// numbers returns a column of either type of number.
func numbers(batch table.Batch, f table.Field) []float64 {
	if values := table.Float(f.Name).Of(batch); values != nil {
		return values
	}
	values := lanes.NewVec(batch.Len(), math.NaN())
	for i, n := range table.Int(f.Name).Of(batch) {
		values[i] = float64(n)
	}
	return values
}

// length is the number of draws in each chain.
func (t *trace) length() int { return t.spool.Steps() / t.chains }

// read fills dst from the column with this index, from a chain's draw first on.
func (t *trace) read(dst []float64, column, chain, first int) error {
	return t.spool.Read(dst, column, chain*t.length()+first)
}

// stretch returns some draws of a chain, one in each lane, with a row for each column.
func (t *trace) stretch(chain int, draws Range) (*lanes.Mat, error) {
	m := lanes.NewMat(len(t.columns), draws.Count)
	for row := range t.columns {
		if err := t.read(m.Row(row), row, chain, draws.First); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// stretches cuts draws into ranges that take little memory.
func (t *trace) stretches(draws Range) iter.Seq[Range] {
	return draws.Split(max(stretchValues/len(t.columns)/t.chains, 1))
}

// stateColumns are those of a draws table that hold a chain's state: the log density, and then the variables.
func stateColumns(variables []string) table.Schema {
	columns := table.NewSchema(column.LogDensity)
	for _, name := range variables {
		columns = append(columns, table.Float(name).Field())
	}
	return columns
}

// newObservations returns the chains of a single replicate, for [trace.play] to fill.
func newObservations(chains, variables int) []samplers.Observation {
	observations := make([]samplers.Observation, chains)
	for c := range observations {
		observations[c] = samplers.Observation{Variables: lanes.NewMat(variables, 1), LogDensity: lanes.Vec{0}, Accepted: lanes.Vec{0}, Jump: lanes.Vec{0}}
	}
	return observations
}

// play puts each of the draws in chains in turn, and calls see. The trace must begin with the [stateColumns].
// A draw counts as accepted if one of its first variables, the parameters, differs from the draw before.
func (t *trace) play(chains []samplers.Observation, parameters int, draws Range, see func()) (err error) {
	stretches := make([]*lanes.Mat, t.chains)
	for part := range t.stretches(draws) {
		for c := range stretches {
			if stretches[c], err = t.stretch(c, part); err != nil {
				return err
			}
		}
		for i := range part.Count {
			for c, s := range stretches {
				x, jump := chains[c].Variables.Flat(), 0.0
				for v, before := range x {
					if x[v] = s.Row(1 + v)[i]; v < parameters && part.First+i > 0 {
						jump = math.FMA(x[v]-before, x[v]-before, jump)
					}
				}
				chains[c].LogDensity[0], chains[c].Jump[0], chains[c].Accepted[0] = s.Row(0)[i], jump, math.Ceil(min(jump, 1))
			}
			see()
		}
	}
	return nil
}
