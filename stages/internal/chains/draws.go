package chains

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/spool"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
)

// DrawColumns is the schema of the output [results.Draws].
func DrawColumns(target forward.Target) table.Schema {
	return append(table.NewSchema(column.Replicate, column.Chain, column.Iteration), stateColumns(target.Variables())...)
}

var regionColumns = table.NewSchema(column.Replicate, column.Chain, column.Iteration, column.Region)

// hasPlanarRegions reports whether a picture can show the target's true regions.
func hasPlanarRegions(target forward.Target) bool {
	regional, ok := target.(forward.Regional)
	return ok && regional.Weights() != nil && len(target.Variables()) == 2
}

// A drawKeeper spools the states of a block's first lanes, so that they can be
// written in the order of replicate, chain and iteration.
type drawKeeper struct {
	// The spool has a series for each chain, row and lane. The rows are the log
	// density and then the variables.
	*spool.Spool
	rows, lanes int
	// Every thin-th iteration from origin on is written.
	origin, thin int
}

func newDrawKeeper(b *block, kept int) *drawKeeper {
	w, rows := b.worker, 1+len(b.worker.variables)
	k := &drawKeeper{spool.New(len(w.Starts)*rows*kept, w.Kept()/w.Keep.Thin, b.savepoint.Log("draws")), rows, kept, w.BurnIn, w.Keep.Thin}
	if w.Budget {
		// The replicates' burn-ins differ.
		k.origin = 0
	}
	return k
}

// upTo counts the iterations that thinning leaves, up to this one.
func (k *drawKeeper) upTo(iteration int) int { return (iteration - k.origin) / k.thin }

func (k *drawKeeper) watch(b *block) error {
	if b.iteration <= b.burnIn || (b.iteration-k.origin)%k.thin != 0 {
		return nil
	}
	if k.Full() {
		defer b.stopwatch.pause()()
	}
	for _, chain := range b.Observe() {
		err := k.Write(chain.LogDensity[:k.lanes])
		for v := 0; v < k.rows-1 && err == nil; v++ {
			err = k.Write(chain.Variables.Row(v)[:k.lanes])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stretchValues is how many numbers of a chain are in memory at a time.
const stretchValues = 1 << 16

func (k *drawKeeper) write(b *block) error {
	for lane := range k.lanes {
		first, end := k.upTo(b.spans[lane].burnIn), k.upTo(b.spans[lane].last)
		for chain := range b.worker.Starts {
			for draws := range (Range{first, end - first}).Split(max(stretchValues/k.rows, 1)) {
				s := stretch{replicate: b.replicates.First + lane, chain: chain, iterations: make([]int64, draws.Count), Mat: lanes.NewMat(k.rows, draws.Count)}
				for i := range s.iterations {
					s.iterations[i] = int64(k.origin + (draws.First+i+1)*k.thin)
				}
				for row := range k.rows {
					if err := k.Read(s.Row(row), (chain*k.rows+row)*k.lanes+lane, draws.First-k.upTo(b.burnIn)); err != nil {
						return err
					}
				}
				if err := s.write(b.worker); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// A stretch holds consecutive draws of one chain, one in each lane.
type stretch struct {
	*lanes.Mat
	replicate, chain int
	iterations       []int64
}

func (s stretch) write(w *worker) error {
	draws, points := w.tables[results.Draws], s.Slice(1, s.Rows())
	s.writeLabels(draws)
	column.LogDensity.Append(draws, s.Row(0)...)
	for v, name := range w.variables {
		table.Float(name).Append(draws, points.Row(v)...)
	}
	if out := w.tables[results.Regions]; out != nil && s.replicate == w.Pictured {
		regions := lanes.NewVec(s.Width(), 0)
		w.target.(forward.Regional).Classify(regions, points, points.Clone())
		s.writeLabels(out)
		for _, region := range regions {
			column.Region.Append(out, int64(region)+1)
		}
	}
	return draws.Err()
}

func (s stretch) writeLabels(out *table.Writer) {
	column.Replicate.Repeat(out, int64(s.replicate), s.Width())
	column.Chain.Repeat(out, int64(s.chain+1), s.Width())
	column.Iteration.Append(out, s.iterations...)
}
