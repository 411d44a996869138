package modes

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Warp is a change of coordinates that makes a funnel about standard normal. A point's
// coordinates are v, along the axes of its section, and then h, the hubs' steps from the centre:
//
//	x = top(h) + spreads(h) ∘ Σ_j lengths_j(h)·v_j·axis_j.
//
// Each hub adds a broken line to the top and to the logs of the spreads and lengths.
// It has a knot at each step, and runs straight on beyond the last.
type Warp struct {
	// Centre is the point whose coordinates are all 0.
	Centre Point

	axes      *lanes.Mat
	duals     Frame
	logVolume float64
	hubs      []line

	// The rest is room for one point.
	shape, scratch lanes.Vec
}

// A line is a hub's knots, each with what it adds to the shape. That with the index zero is the centre's.
type line struct {
	hub
	knots Frame
	zero  int
}

// widest limits the logs of spreads and lengths, so that they cannot overflow at a far start.
const widest = 20

// newWarp returns a warp with the axes of a section, and as yet no hubs.
func (f *funnel) newWarp(centre section) *Warp {
	d := len(centre.X)
	w := &Warp{
		Centre: centre.Point, axes: lanes.NewMat(len(f.free), d), duals: f.duals.clone(), logVolume: centre.logMass - centre.LogDensity,
		shape: lanes.NewVec(2*d+len(f.free), 0), scratch: lanes.NewVec(d, 0),
	}
	for j, axis := range f.frame(centre) {
		copy(w.axes.Row(j), axis)
		lanes.Div(w.duals[j], w.duals[j], centre.spreads)
		scale(w.duals[j], 1/centre.lengths[j])
	}
	return w
}

// addHub takes the sections at each of a hub's steps down and up from the centre.
func (w *Warp) addHub(h hub, centre section, down, up []section) {
	l, atCentre := line{hub: h, zero: len(down)}, slices.Concat(centre.spreads, centre.lengths)
	slices.Reverse(down)
	for _, c := range slices.Concat(down, []section{centre}, up) {
		logs := slices.Concat(c.spreads, c.lengths)
		lanes.Div(logs, logs, atCentre)
		lanes.Log(logs, logs)
		l.knots = append(l.knots, append(difference(c.X, centre.X), logs...))
	}
	w.hubs, w.logVolume = append(w.hubs, l), w.logVolume+lanes.LogOf(h.step)
}

// Apply sets x to the point with the coordinates u, and returns ln |dx/du|.
func (w *Warp) Apply(x, u []float64) float64 {
	v, h := u[:len(w.duals)], u[len(w.duals):]
	top, spreads, lengths, logJacobian := w.section(h)
	lanes.Mul(lengths, lengths, v)
	lanes.Combine(x, w.axes, lengths)
	lanes.MulAdd(x, x, spreads, top)
	return logJacobian
}

// Undo sets u to the coordinates of the point x, and returns what Apply would.
func (w *Warp) Undo(u, x []float64) float64 {
	v, h := u[:len(w.duals)], u[len(w.duals):]
	for k, l := range w.hubs {
		h[k] = (x[l.index] - w.Centre.X[l.index]) / l.step
	}
	top, spreads, lengths, logJacobian := w.section(h)
	lanes.Sub(w.scratch, x, top)
	lanes.Div(w.scratch, w.scratch, spreads)
	for j, dual := range w.duals {
		v[j] = dot(dual, w.scratch) / lengths[j]
	}
	return logJacobian
}

// section returns the shape at h. The next call overwrites it.
func (w *Warp) section(h []float64) (top, spreads, lengths lanes.Vec, logJacobian float64) {
	clear(w.shape)
	for k, l := range w.hubs {
		below, place := 0, h[k]+float64(l.zero)
		if place > 0 {
			below = int(min(place, float64(len(l.knots)-2)))
		}
		addTo(w.shape, float64(below+1)-place, l.knots[below])
		addTo(w.shape, place-float64(below), l.knots[below+1])
	}
	d := len(w.Centre.X)
	top, logs := w.shape[:d], w.shape[d:]
	lanes.Add(top, top, w.Centre.X)
	for i, v := range logs {
		logs[i] = min(max(v, -widest), widest)
		logJacobian += logs[i]
	}
	lanes.Exp(logs, logs)
	return top, logs[:d], logs[d:], logJacobian + w.logVolume
}
