package figures

import "math"

// normalEllipse holds 95% of the normal with this centre and the covariance [xx xy; xy yy].
func normalEllipse(centre point, xx, xy, yy float64) (outline []point) {
	const corners = 96
	// The ellipse is a circle through the Cholesky factor [a 0; b c], and P(χ²₂ > r²) = exp(-r²/2).
	a := math.Sqrt(xx)
	b := xy / a
	c := math.Sqrt(max(0, yy-b*b))
	radius := math.Sqrt(-2 * math.Log(0.05))
	for i := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		outline = append(outline, point{centre.x + radius*a*cos, centre.y + radius*(b*cos+c*sin)})
	}
	return outline
}

// A halfPlane holds the points p with normal·p ≥ offset.
type halfPlane struct {
	normal point
	offset float64
}

func (h halfPlane) excess(p point) float64 { return h.normal.x*p.x + h.normal.y*p.y - h.offset }

// edgeWithin is the piece of h's edge that lies within all the limits, if any does.
func (h halfPlane) edgeWithin(limits []halfPlane) []point {
	squared := h.normal.x*h.normal.x + h.normal.y*h.normal.y
	if squared == 0 {
		return nil
	}
	along := func(t float64) point {
		return point{h.normal.x*h.offset/squared - t*h.normal.y, h.normal.y*h.offset/squared + t*h.normal.x}
	}
	from, to := math.Inf(-1), math.Inf(1)
	for _, limit := range limits {
		switch start, slope := limit.excess(along(0)), limit.normal.y*h.normal.x-limit.normal.x*h.normal.y; {
		case slope > 0:
			from = max(from, -start/slope)
		case slope < 0:
			to = min(to, -start/slope)
		case start < 0:
			return nil
		}
	}
	if from >= to {
		return nil
	}
	return []point{along(from), along(to)}
}
