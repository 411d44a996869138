package lorenz

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// An integrator steps the replicates of one layout.
type integrator struct {
	equations
	layout
	// n is the number of slow variables in a lane.
	n int
	// slow and fast are the parts of state, each with its spare rows.
	state, slow, fast, scratch *lanes.Mat

	// The closure's first two terms join the forcing and the damping.
	forcing, damping lanes.Vec
	higher           *lanes.Mat

	noise *lanes.Strands
	// starts is the stream from which a cost may draw the state to start from.
	starts *lanes.Streams
	// forces holds the forcing plus noise of a batch of steps, of which left are still to come.
	forces *lanes.Mat
	left   int
}

// batchSteps is 2 because normals come in pairs.
const batchSteps = 2

// newIntegrator returns replicates that are at rest, whose noise comes from the streams of that purpose.
func newIntegrator(e equations, l layout, purpose string) *integrator {
	n, width := e.K/l.arcs, l.width()
	g := &integrator{
		equations: e, layout: l, n: n,
		forcing: lanes.NewVec(width, 0), damping: lanes.NewVec(width, 0), higher: lanes.NewMat(max(len(e.theta)-2, 0), width),
		noise: l.Strands(purpose, l.pieces, l.arcs, width), starts: l.Streams("model start", 0), forces: lanes.NewMat(batchSteps*n, width),
	}
	rows := n + 1
	if e.J > 0 {
		rows += n*e.J + 2
	}
	g.state, g.scratch = lanes.NewMat(rows, width), lanes.NewMat(3*rows, width)
	g.slow, g.fast = g.state.Slice(0, n+1), g.state.Slice(n+1, rows)
	for replicate := range l.Count {
		g.setClosure(replicate, e.theta)
	}
	return g
}

// setClosure gives one replicate its coefficients, and drops the forces that were made for the old ones.
func (g *integrator) setClosure(replicate int, theta []float64) {
	var linear [2]float64
	known := copy(linear[:], theta)
	g.fill(g.forcing, replicate, g.Forcing-linear[0])
	g.fill(g.damping, replicate, g.Damping+linear[1])
	for i, coefficient := range theta[known:] {
		g.fill(g.higher.Row(i), replicate, coefficient)
	}
	g.left = 0
	if g.Noise == 0 {
		kernel.Tile(g.forces, g.forcing)
	}
}

// advance makes so many steps.
func (g *integrator) advance(steps int) {
	if g.J > 0 {
		model := []float64{g.Forcing, g.FastForcing, g.Damping, g.H, g.B, g.C}
		kernel.TwoScaleSteps(g.state, g.scratch, model, g.Dt, g.n, g.J, steps, g.arcs)
		return
	}
	for steps > 0 {
		if g.left == 0 {
			g.drawForces()
		}
		count, used := min(steps, g.left), batchSteps-g.left
		forces := g.forces.Slice(used*g.n, (used+count)*g.n)
		switch {
		case g.higher.Rows() > 0:
			kernel.PolynomialSteps(g.state, g.scratch, forces, g.higher, g.damping, g.Dt, count, g.arcs)
		case g.arcs > 1:
			kernel.LinearArcSteps(g.state, g.scratch, forces, g.damping, g.Dt, count)
		default:
			kernel.LinearSteps(g.state, g.scratch, forces, g.damping, g.Dt, g.pieces, g.n/g.pieces, count)
		}
		steps, g.left = steps-count, g.left-count
	}
}

func (g *integrator) drawForces() {
	if g.left = batchSteps; g.Noise > 0 {
		g.noise.Normals(g.forces.Slice(0, g.n), g.forces.Slice(g.n, 2*g.n), g.forcing, g.Noise)
	}
}
