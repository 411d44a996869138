package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Warp is a change of coordinates that makes a funnel about standard normal. A point's
// coordinates are v, along the axes of its section, and then h, the hubs' normal scores:
//
//	x = top(h) + spreads(h) ∘ Σ_j lengths_j(h)·v_j·axis_j.
//
// Each hub adds a broken line to the top and to the logs of the spreads and lengths.
// It has a knot at each step, and runs straight on beyond the last.
type Warp struct {
	// Centre is the top of the section with the most mass.
	Centre Point
	// Level is set if the mass stays level while the funnel narrows a hundredfold, as an improper one's does.
	Level bool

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
	knots  Frame
	scores []float64
	zero   int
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
	slices.Reverse(down)
	sections, atCentre := slices.Concat(down, []section{centre}, up), slices.Concat(centre.spreads, centre.lengths)
	l := line{hub: h, scores: normalScores(sections, centre), zero: len(down)}
	for _, c := range sections {
		logs := slices.Concat(c.spreads, c.lengths)
		lanes.Div(logs, logs, atCentre)
		lanes.Log(logs, logs)
		l.knots = append(l.knots, append(difference(c.X, centre.X), logs...))
	}
	w.Level = w.Level || level(sections, centre)
	w.hubs, w.logVolume = append(w.hubs, l), w.logVolume+lanes.LogOf(h.step)
}

// level reports whether the sections with about the centre's mass differ a hundredfold in a spread.
func level(sections []section, centre section) bool {
	const about, hundredfold = 0.1, 100
	alike := slices.DeleteFunc(slices.Clone(sections), func(c section) bool { return math.Abs(c.logMass-centre.logMass) > about })
	ratios := slices.Clone(alike[0].spreads)
	lanes.Div(ratios, ratios, alike[len(alike)-1].spreads)
	return slices.Max(ratios) > hundredfold || slices.Min(ratios) < 1.0/hundredfold
}

// normalScores returns, for each section, about the number that has as much of
// the standard normal below it as the section has of the mass (Pólya 1949).
func normalScores(sections []section, centre section) (scores []float64) {
	// The density between two knots is their geometric mean. The tails count for one more step each.
	root := func(k int) float64 { return lanes.ExpOf(max(sections[k].logMass-centre.logMass, -2*depth) / 2) }
	below, total := make([]float64, len(sections)), 0.0
	for k := range len(sections) + 1 {
		if total = math.FMA(root(max(k-1, 0)), root(min(k, len(sections)-1)), total); k < len(below) {
			below[k] = total
		}
	}
	for _, mass := range below {
		share := mass / total
		scores = append(scores, math.Copysign(math.Sqrt(-math.Pi/2*lanes.LogOf(4*share*(1-share))), share-0.5))
	}
	// The lines run on from the last steps, and if those were steep, heavy-tailed proposals would overflow.
	last := len(scores) - 1
	scores[0], scores[last] = min(scores[0], scores[1]-1), max(scores[last], scores[last-1]+1)
	return scores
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
	lanes.Sub(w.scratch, x, w.Centre.X)
	for k, l := range w.hubs {
		place := w.scratch[l.index]/l.step + float64(l.zero)
		addTo(w.scratch, -w.scratch[l.index], l.way)
		below := int(min(max(place, 0), float64(len(l.knots)-2)))
		h[k] = math.FMA(place-float64(below), l.scores[below+1]-l.scores[below], l.scores[below])
	}
	top, spreads, lengths, logJacobian := w.section(h)
	lanes.Sub(w.scratch, x, top)
	lanes.Div(w.scratch, w.scratch, spreads)
	for j, dual := range w.duals {
		v[j] = lanes.Dot(dual, w.scratch) / lengths[j]
	}
	return logJacobian
}

// section returns the shape at h. The next call overwrites it.
func (w *Warp) section(h []float64) (top, spreads, lengths lanes.Vec, logJacobian float64) {
	clear(w.shape)
	for k, l := range w.hubs {
		below, _ := slices.BinarySearch(l.scores[1:len(l.scores)-1], h[k])
		width := l.scores[below+1] - l.scores[below]
		part := (h[k] - l.scores[below]) / width
		addTo(w.shape, 1-part, l.knots[below])
		addTo(w.shape, part, l.knots[below+1])
		logJacobian -= lanes.LogOf(width)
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
