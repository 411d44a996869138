package description

import "math"

// Planes split space into regions. Each pair of regions i < j has one, in the order
// (0,1), (0,2), (1,2), (0,3), ...: an offset and then a normal. Region i is on the
// side where normal·x ≥ offset.

// PlaneRows is the number of rows that the planes of all pairs of regions take.
func PlaneRows(regions, d int) int { return regions * (regions - 1) / 2 * (1 + d) }

func plane(planes []float64, i, j, d int) []float64 { return planes[(j*(j-1)/2+i)*(1+d):] }

// Region sets region to the region of x under this lane's planes.
func Region(region *Lane, x, planes []Lane, regions int) { *region = regionOf(x, planes, regions) }

// RegionShared sets region to the region of x under planes that all lanes share.
func RegionShared(region *Lane, x []Lane, planes []float64, regions int) {
	oftenSmall(len(x))
	often(regions, 2)
	*region = regionOf(x, planes, regions)
}

// regionOf lets each region in turn challenge the winner so far. Where the planes are
// bisectors, that finds the nearest mean.
func regionOf(x, planes []float64, regions int) float64 {
	need(planes, PlaneRows(regions, len(x)))
	winner := 0.0
	for j := 1; j < regions; j++ {
		for i := range j {
			p := plane(planes, i, j, len(x))
			winner = pick(winner == float64(i) && dot(x, p[1:]) < p[0], float64(j), winner)
		}
	}
	return winner
}

func dot(x, y []float64) float64 {
	sum := 0.0
	for i := range x {
		sum = math.FMA(x[i], y[i], sum)
	}
	return sum
}

// Bisect makes each plane the perpendicular bisector of the means of its two
// regions' normals. If one has no weight, the plane passes through the other's
// mean with the normal (1, ..., 1).
func Bisect(planes, normals []Lane, regions, d int) {
	oftenSmall(d)
	often(regions, 2)
	need(planes, PlaneRows(regions, d))
	need(normals, regions*NormalRows(d))
	for j := 1; j < regions; j++ {
		for i := range j {
			p, a, b := plane(planes, i, j, d), nth(normals, i, d), nth(normals, j, d)
			hasA, hasB := a[WeightRow] > 0, b[WeightRow] > 0
			twice := 0.0
			for row := range d {
				meanA, meanB := a[MeanRow:][row], b[MeanRow:][row]
				normal := pick(hasA && hasB, meanA-meanB, 1)
				p[1:][row] = normal
				twice = math.FMA(normal, pick(hasA, meanA, meanB)+pick(hasB, meanB, meanA), twice)
			}
			p[0] = 0.5 * twice
		}
	}
}

// Balance slides each bisector to where the two means are equally many of their
// own standard deviations away, measured along the plane's normal.
func Balance(planes, normals []Lane, regions, d int) {
	need(planes, PlaneRows(regions, d))
	need(normals, regions*NormalRows(d))
	for j := 1; j < regions; j++ {
		for i := range j {
			p, a, b := plane(planes, i, j, d), nth(normals, i, d), nth(normals, j, d)
			normal := p[1:][:d]
			spreadA, spreadB := spreadAlong(normal, a), spreadAlong(normal, b)
			if a[WeightRow] > 0 && b[WeightRow] > 0 && spreadA+spreadB > 0 {
				p[0] = math.FMA(spreadB/(spreadA+spreadB), dot(normal, normal), dot(normal, b[MeanRow:]))
			}
		}
	}
}

// spreadAlong returns √(vᵀCv) for a normal's covariance C.
func spreadAlong(v, normal []float64) float64 {
	_, precision, lower := fields(normal, len(v))
	sum := 0.0
	for j := range v {
		projected := v[j]
		for i := j + 1; i < len(v); i++ {
			projected = math.FMA(lower[i*(i-1)/2+j], v[i], projected)
		}
		sum = math.FMA(projected/precision[j], projected, sum)
	}
	return math.Sqrt(sum / normal[DivisorRow])
}
