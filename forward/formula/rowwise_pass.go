package formula

import (
	"context"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// A pass computes numbers for rows of data under each of a posterior's draws. It goes over
// the rows in stretches, and within each over the draws, of which a lane holds one.
type pass struct {
	g         *graph.Graph
	draws     [][]float64
	addressed lanes.Replicates
	// memory is where the programs read their inputs. A draw fills a lane of drawn, which holds most of it.
	memory map[*graph.Node]lanes.Vec
	drawn  *lanes.Mat

	// rows is the present stretch, and programs computes those rows of each node that has been asked for.
	rows     []int
	programs map[*graph.Node]*graph.Program
	inOrder  []*graph.Program
	lane     int
}

const (
	passWidth = 16
	// stretchNumbers bounds the numbers that a stretch of rows has over all the draws.
	stretchNumbers = 4 << 20
)

func (r *rowwise) newPass(c *compiler, out *compiled, draws [][]float64) (*pass, error) {
	t, block := r.target, r.replicate
	block.First, block.Count, block.Chains = r.replicate.Replicate(0)*passWidth, passWidth, passWidth
	simulated, err := t.simulate(block)
	if err != nil {
		return nil, err
	}
	p := &pass{g: c.g, draws: draws, addressed: r.replicate, memory: map[*graph.Node]lanes.Vec{}, drawn: lanes.NewMat(len(draws[0]), passWidth)}
	for name, column := range simulated {
		p.memory[out.inputs[name]] = column.Flat()
	}
	for _, parameter := range t.Parameters {
		rows, _ := t.space.Find(parameter.Name)
		p.memory[out.inputs[parameter.Name]] = p.drawn.Slice(rows.First, rows.End).Flat()
	}
	first := len(t.space.Names())
	for _, v := range t.outside {
		if input := out.inputs[v.name]; input != nil {
			p.memory[input] = p.drawn.Slice(first, first+v.size).Flat()
		}
		first += v.size
	}
	return p, nil
}

// at returns a node's number in the present draw, and in the row with this index in the present stretch.
func (p *pass) at(n *graph.Node, index int) float64 {
	if n.Level == graph.Constant {
		return n.At(p.rows[index])
	}
	program := p.programs[n]
	if program == nil {
		part := n
		if !n.Scalar() {
			part = p.g.Select(n, p.rows)
		}
		program = graph.Compile(passWidth, p.memory, part)
		program.Run()
		p.programs[n], p.inOrder = program, append(p.inOrder, program)
	}
	return program.Outputs[0][min(index, n.Length-1)*passWidth+p.lane]
}

// known is at for a node that no draw changes, and NaN if that is nil.
func (p *pass) known(n *graph.Node, index int) float64 {
	if n == nil {
		return math.NaN()
	}
	return p.at(n, index)
}

// overRows gives use the values of each of the rows under all the draws. Both functions take an index into the present stretch.
func (p *pass) overRows(ctx context.Context, rows []int, value func(index int) float64, use func(index int, values []float64)) error {
	length := min(len(rows), max(stretchNumbers/len(p.draws), 1))
	values := slices.Collect(slices.Chunk(make([]float64, length*len(p.draws)), len(p.draws)))
	for p.rows = range slices.Chunk(rows, length) {
		p.programs, p.inOrder = map[*graph.Node]*graph.Program{}, nil
		for first := 0; first < len(p.draws); first += passWidth {
			if err := ctx.Err(); err != nil {
				return err
			}
			count := p.load(first)
			for p.lane = range count {
				for index := range p.rows {
					values[index][first+p.lane] = value(index)
				}
			}
		}
		for index := range p.rows {
			use(index, values[index])
		}
	}
	return nil
}

// load computes the draws from first on, and returns how many of the lanes they fill.
func (p *pass) load(first int) int {
	for lane := range passWidth {
		p.drawn.SetColumn(lane, p.draws[min(first+lane, len(p.draws)-1)])
	}
	for _, program := range p.inOrder {
		program.Run()
	}
	return min(passWidth, len(p.draws)-first)
}

// replicate draws data from a line's law.
func (p *pass) replicate(ctx context.Context, l dataLine, rows []int, use func(index int, values []float64)) error {
	r := &random{stream: p.addressed.Streams("replicated data", l.place), one: lanes.NewMat(1, 1), pass: p}
	return p.overRows(ctx, rows, func(index int) float64 { return l.logDensity.law.draw(r, index) }, use)
}

// at returns an argument of a law in the row that is being drawn.
func (r *random) at(n *graph.Node, row int) float64 {
	if r.pass == nil {
		return n.At(row)
	}
	return r.pass.at(n, row)
}

// canRedraw reports whether a law takes all its arguments through [random.at], so that they may depend on parameters.
func canRedraw(l law) bool {
	switch l := l.(type) {
	case applied, *categorical:
		return true
	case mixture:
		return !slices.ContainsFunc(l.laws, func(l law) bool { return !canRedraw(l) })
	case *hmm:
		return !slices.ContainsFunc(l.laws, func(l law) bool { return !canRedraw(l) })
	}
	return false
}
