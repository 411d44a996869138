package figures

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(10, outputOf(results.Draws), inThePlane) }

// inThePlane shows the runs that have two variables: their draws, coloured by true region, under what the sampler learnt.
func inThePlane(r *run, t results.Table) ([]Figure, error) {
	excerpt, err := r.draws(t)
	if err != nil {
		return nil, err
	}
	planar := slices.DeleteFunc(slices.Clone(excerpt.Cells), func(d *finished.Draws) bool { return len(d.Variables) != 2 })
	if len(planar) == 0 {
		return nil, nil
	}
	title := excerpt.Title
	excerpt.Cells = first(planar, 8)
	regions, err := readRegions(r, t.Stage, excerpt)
	if err != nil {
		return nil, err
	}
	histories, err := readHistories(r, t.Stage, excerpt)
	if err != nil {
		return nil, err
	}
	exact, err := readExact(r, t.Stage, excerpt)
	if err != nil {
		return nil, err
	}
	var panels []*panel
	var legend []entry
	for _, target := range excerpt.ByTarget() {
		start := len(panels)
		for _, d := range target.Items {
			p := &panel{title: title(d), x: axis{label: excerpt.Labels.Show(d.Variables[0], d.Target)}, y: axis{label: excerpt.Labels.Show(d.Variables[1], d.Target)}}
			if points := exact[d.Target]; points != nil {
				// Heavy tails would shrink the chain's draws to a spot, so these dots make no room for themselves.
				var behind panel
				behind.cloud(lightGrey, first(points, 1500))
				p.marks, legend = behind.marks, append(legend, dotEntry("exact draws", lightGrey))
			}
			legend = slices.Concat(legend, scatter(p, d, regions), histories[d.Cell].draw(p))
			panels = append(panels, p)
		}
		share(panels[start:], func(p *panel) *axis { return &p.x })
		share(panels[start:], func(p *panel) *axis { return &p.y })
	}
	caption := "The kept draws of one replicate."
	if len(exact) > 0 {
		caption += " Behind them lie independent draws from the target."
	}
	if len(regions) > 0 {
		caption += " A draw's true region is the component with the highest density there."
	}
	if slices.ContainsFunc(legend, func(e entry) bool { return strings.Contains(e.label, "95%") }) {
		caption += " Ellipses hold 95% of the normals that the sampler had fitted: at the end and, in grey, at the start and near each power of ten steps."
	}
	columns, height := 2, 0.9*pageWidth/2
	if len(panels) == 1 {
		height = 0.7 * pageWidth
	} else if len(panels) > 6 {
		columns, height = 3, pageWidth/3
	}
	return []Figure{{
		Name: "plane", Title: "Draws in the plane", Caption: caption + leftOut(len(panels), excerpt.All, "cells"),
		drawing: grid(panels, columns, height, withoutRepeats(legend)),
	}}, nil
}

// readExact reads independent draws from the targets, where the runner can make them.
func readExact(r *run, stage string, excerpt finished.Excerpt) (map[finished.Target][]point, error) {
	exact := map[finished.Target][]point{}
	err := excerpt.Join(r.Folder, stage, results.Exact, func(b table.Batch) func(finished.Cell, int) {
		points := map[finished.Target][]point{}
		for _, d := range excerpt.Cells {
			points[d.Target] = zip(table.Float(d.Variables[0]).Of(b), table.Float(d.Variables[1]).Of(b))
		}
		return func(cell finished.Cell, row int) {
			exact[cell.Target] = append(exact[cell.Target], points[cell.Target][row])
		}
	})
	return exact, err
}

// A drawKey names one draw of a cell's replicate.
type drawKey struct {
	cell             finished.Cell
	chain, iteration int64
}

// readRegions reads the true region of each draw, where the target has regions.
func readRegions(r *run, stage string, excerpt finished.Excerpt) (map[drawKey]int64, error) {
	regions := map[drawKey]int64{}
	shown := map[drawKey]bool{}
	for _, d := range excerpt.Cells {
		for _, chain := range d.Chains {
			for _, iteration := range chain.Iterations {
				shown[drawKey{d.Cell, chain.Number, int64(iteration)}] = true
			}
		}
	}
	err := excerpt.Join(r.Folder, stage, results.Regions, func(b table.Batch) func(finished.Cell, int) {
		chains, iterations, values := column.Chain.Of(b), column.Iteration.Of(b), column.Region.Of(b)
		return func(cell finished.Cell, row int) {
			if key := (drawKey{cell, chains[row], iterations[row]}); shown[key] {
				regions[key] = values[row]
			}
		}
	})
	return regions, err
}

// scatter draws a cloud for each true region, or one for all draws.
func scatter(p *panel, d *finished.Draws, regions map[drawKey]int64) (legend []entry) {
	const mostDots = 4000
	type dot struct {
		point
		region int64
	}
	var dots []dot
	for _, chain := range d.Chains {
		for i, at := range zip(chain.Values[d.Variables[0]], chain.Values[d.Variables[1]]) {
			dots = append(dots, dot{at, regions[drawKey{d.Cell, chain.Number, int64(chain.Iterations[i])}]})
		}
	}
	clouds := grouping.By(thinned(dots, mostDots), func(d dot) int64 { return d.region })
	slices.SortFunc(clouds, func(a, b grouping.Group[int64, dot]) int { return int(a.Key - b.Key) })
	fills := []color.NRGBA{skyBlue, orange, green, purple, blue, grey}
	for _, cloud := range clouds {
		label, fill := "draws", fills[0]
		if cloud.Key > 0 {
			label, fill = fmt.Sprint("true region ", cloud.Key), fills[int(cloud.Key-1)%len(fills)]
		}
		var points []point
		for _, d := range cloud.Items {
			points = append(points, d.point)
		}
		p.cloud(fill, points)
		legend = append(legend, dotEntry(label, fill))
	}
	return legend
}
