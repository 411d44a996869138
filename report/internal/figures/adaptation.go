package figures

import (
	"maps"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A state is what a sampler of two variables had learnt at one iteration.
type state map[quantity]float64

// A quantity names a row of an adaptation table. An index that does not apply is 0.
type quantity struct {
	name                string
	region, row, column int64
}

// A history is a sampler's first and last state, and one for each power of ten between them.
type history struct {
	initial, final state
	earlier        []state
	last           int64
}

// readHistories leaves out targets without a known density: they are users' own
// models, on which a sampler that was given no covariance adapts to transformed parameters.
func readHistories(r *run, stage string, excerpt finished.Excerpt) (map[finished.Cell]*history, error) {
	truths, err := readMarginals(r, stage, excerpt)
	if err != nil {
		return nil, err
	}
	tuned, err := finished.GivenCovariance(r.Folder, stage)
	if err != nil {
		return nil, err
	}
	known := grouping.Distinct(slices.Collect(maps.Keys(truths)), func(m marginal) finished.Target { return m.target })
	excerpt.Cells = slices.DeleteFunc(slices.Clone(excerpt.Cells), func(d *finished.Draws) bool { return !slices.Contains(known, d.Target) && !tuned[d.Cell] })
	histories := map[finished.Cell]*history{}
	err = excerpt.Join(r.Folder, stage, results.Adaptation, func(b table.Batch) func(finished.Cell, int) {
		iterations, names, values := column.Iteration.Of(b), column.Quantity.Of(b), column.Value.Of(b)
		regions, rows, columns := column.Region.Of(b), column.Row.Of(b), column.Column.Of(b)
		return func(cell finished.Cell, i int) {
			if histories[cell] == nil {
				histories[cell] = &history{initial: state{}, final: state{}}
			}
			histories[cell].add(iterations[i], quantity{names[i], max(0, regions[i]), max(0, rows[i]), max(0, columns[i])}, values[i])
		}
	})
	return histories, err
}

func (h *history) add(iteration int64, q quantity, value float64) {
	if iteration > h.last {
		if len(strconv.FormatInt(iteration, 10)) > len(strconv.FormatInt(h.last, 10)) || len(h.earlier) == 0 {
			h.earlier = append(h.earlier, maps.Clone(h.final))
		}
		h.last = iteration
		clear(h.final)
	}
	if h.final[q] = value; iteration == 0 {
		h.initial[q] = value
	}
}

// draw adds the planes and ellipses to a panel, and returns their legend. A nil history has none.
func (h *history) draw(p *panel) (legend []entry) {
	if h == nil {
		return nil
	}
	trace := func(label string, s style, lines func(x, y interval) [][]point) {
		if len(lines(p.x.limits(), p.y.limits())) == 0 {
			return
		}
		legend = append(legend, entry{label, lineSwatch(s)})
		p.add(nil, func(c canvas) {
			for _, line := range lines(p.x.limits(), p.y.limits()) {
				c.stroke(s, line...)
			}
		})
	}
	trace("final plane", style{color: vermillion, width: 1.2}, h.final.boundaries)
	trace("initial plane", style{color: blue, width: 1, dashes: dashed}, h.initial.boundaries)
	var earlier, regional, global [][]point
	for _, s := range h.earlier {
		for region := min(1, s.regions()); region <= s.regions(); region++ {
			if _, outline := s.ellipse(region); outline != nil {
				earlier = append(earlier, outline)
			}
		}
	}
	trace("earlier 95%", style{color: grey, width: 0.6}, func(_, _ interval) [][]point { return earlier })
	for region := range h.final.regions() + 1 {
		centre, outline := h.final.ellipse(region)
		p.add(outline, func(canvas) {})
		switch {
		case outline == nil:
		case region == 0:
			global = append(global, outline)
		default:
			regional = append(regional, outline)
			p.symbols(style{color: ink, shape: draw.CircleGlyph{}}, centre)
		}
	}
	trace("final regional 95%", style{color: ink, width: 0.9}, func(_, _ interval) [][]point { return regional })
	trace("final global 95%", style{color: ink, width: 0.9, dashes: []vg.Length{1, 2}}, func(_, _ interval) [][]point { return global })
	return legend
}

func (s state) regions() int64 {
	var n int64
	for q := range s {
		n = max(n, q.region)
	}
	return n
}

// ellipse outlines 95% of the region's normal, or nothing for a region that has seen no state.
func (s state) ellipse(region int64) (centre point, outline []point) {
	if _, seen := s[quantity{"mean", region, 1, 0}]; !seen {
		return centre, nil
	}
	centre = point{s[quantity{"mean", region, 1, 0}], s[quantity{"mean", region, 2, 0}]}
	covariance := func(i, j int64) float64 { return s[quantity{"covariance", region, i, j}] }
	return centre, normalEllipse(centre, covariance(1, 1), covariance(2, 1), covariance(2, 2))
}

// side is region i's side of its plane with region j.
func (s state) side(i, j int64) halfPlane {
	sign := 1.0
	if i > j {
		i, j, sign = j, i, -1
	}
	normal := point{sign * s[quantity{"plane_normal", i, 1, j}], sign * s[quantity{"plane_normal", i, 2, j}]}
	return halfPlane{normal, sign * s[quantity{"plane_offset", i, 0, j}]}
}

// boundaries gives the piece of each plane that parts two regions within the given ranges.
func (s state) boundaries(x, y interval) (segments [][]point) {
	n := s.regions()
	for j := int64(2); j <= n; j++ {
		for i := int64(1); i < j; i++ {
			limits := []halfPlane{{point{1, 0}, x.low}, {point{-1, 0}, -x.high}, {point{0, 1}, y.low}, {point{0, -1}, -y.high}}
			for k := int64(1); k <= n; k++ {
				if k != i && k != j {
					limits = append(limits, s.side(i, k))
				}
			}
			if segment := s.side(i, j).edgeWithin(limits); segment != nil {
				segments = append(segments, segment)
			}
		}
	}
	return segments
}
