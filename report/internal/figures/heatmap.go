package figures

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(2, mainOf(results.Aggregate), heatMaps) }

// shades run from light to dark, so their order needs no colour vision.
var shades = []color.NRGBA{
	{247, 243, 190, 255}, {190, 224, 170, 255}, {122, 196, 172, 255}, {62, 160, 184, 255},
	{36, 114, 170, 255}, {40, 68, 140, 255}, {22, 30, 80, 255},
}

// heatMaps shows each metric over the two case values that have the most levels, if they form a grid.
func heatMaps(r *run, t results.Table) ([]Figure, error) {
	const fewestLevels, mostLevels = 3, 100
	rows, err := r.final(t)
	if err != nil || len(grouping.Distinct(rows, finished.TargetOf)) <= mostLines {
		return nil, err
	}
	values, err := varyingValues(r, t)
	if err != nil {
		return nil, err
	}
	values = slices.DeleteFunc(values, func(v caseValue) bool { return len(v.levels) < fewestLevels || len(v.levels) > mostLevels })
	slices.SortStableFunc(values, func(a, b caseValue) int { return len(b.levels) - len(a.levels) })
	if len(values) < 2 || len(values[0].levels)*len(values[1].levels) > 2*len(values[0].of) {
		return nil, nil
	}
	var figures []Figure
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		variables := grouping.By(metric.Items, finished.QuantityOf)
		onGrid := values[0].having(values[1].having(variables[0].Items))
		if len(onGrid) == 0 {
			continue
		}
		f := heatMap(values[0], values[1], onGrid)
		f.Caption += r.better(metric.Key) + leftOut(1, len(variables), "variables")
		figures = append(figures, f)
	}
	return figures, nil
}

func heatMap(across, down caseValue, rows []finished.Estimate) Figure {
	// Targets stages have different models, so each has panels of its own.
	title := finished.SamplerOf
	if len(grouping.Distinct(rows, finished.StageOf)) > 1 {
		title = func(e finished.Estimate) string { return e.Sampler + " on " + e.Target.Stage }
	}
	samplers := first(grouping.By(rows, title), mostPanels)
	var tiles []map[[2]int]float64
	var all []float64
	for _, sampler := range samplers {
		tiles = append(tiles, medians(across, down, sampler.Items))
		all = slices.AppendSeq(all, maps.Values(tiles[len(tiles)-1]))
	}
	bounds, legend := classes(stats.Sort(all))
	var panels []*panel
	for i, sampler := range samplers {
		p := &panel{title: sampler.Key, x: across.levelAxis(8), y: down.levelAxis(12)}
		for _, place := range slices.SortedFunc(maps.Keys(tiles[i]), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
			class, _ := slices.BinarySearch(bounds, tiles[i][place])
			x, y := float64(place[0]+1-len(across.levels)), float64(place[1]+1-len(down.levels))
			outline := []point{{x - 0.5, y - 0.5}, {x + 0.5, y - 0.5}, {x + 0.5, y + 0.5}, {x - 0.5, y + 0.5}}
			p.add(nil, func(c canvas) { c.FillPolygon(shades[class], c.path(outline)) })
		}
		panels = append(panels, p)
	}
	columns, height := panelsOf(len(panels))
	return Figure{
		Name: rows[0].Quantity.Metric + "-map", Title: fmt.Sprintf("%v over %s and %s", rows[0].Quantity, across.name, down.name),
		Caption: "Each tile has its case's value or, where several cases share it, their median. Each shade holds about as many tiles.",
		drawing: grid(panels, columns, height+20, legend),
	}
}

// medians gives the median of the means at each pair of levels.
func medians(across, down caseValue, rows []finished.Estimate) map[[2]int]float64 {
	tiles := map[[2]int]float64{}
	for _, column := range across.group(rows) {
		for _, tile := range down.group(column.Items) {
			tiles[[2]int{slices.Index(across.levels, column.Key), slices.Index(down.levels, tile.Key)}] = sortedMeans(tile.Items).Quantile(0.5)
		}
	}
	return tiles
}

// classes gives the upper bound of each shade but the last, rounded to what the legend shows.
func classes(values stats.Sorted) (bounds []float64, legend []entry) {
	for i := 1; i < len(shades); i++ {
		bounds = append(bounds, significant(values.Quantile(float64(i)/float64(len(shades))), 3))
	}
	bounds = slices.Compact(bounds)
	for i, bound := range bounds {
		legend = append(legend, entry{fmt.Sprint("≤ ", bound), areaSwatch(shades[i])})
	}
	return bounds, append(legend, entry{"more", areaSwatch(shades[len(bounds)])})
}

// levelAxis spaces the levels evenly, and labels at most n of them.
func (v caseValue) levelAxis(n int) axis {
	a := axis{label: v.name, names: make([]string, len(v.levels))}
	for i := 0; i < len(v.levels); i += (len(v.levels) + n - 1) / n {
		a.names[len(v.levels)-1-i] = strconv.FormatFloat(v.levels[i], 'g', 4, 64)
	}
	return a
}
