package figures

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/results"
)

const widestBox, boxHeight, boxGapX, boxGapY, arrowHead vg.Length = 96, 26, 8, 20, 5

// Graph draws the stages, which come after their inputs, from top to bottom.
func Graph(stages []results.Stage) Figure {
	depths := map[string]int{}
	var layers [][]results.Stage
	for _, s := range stages {
		for _, input := range s.From {
			depths[s.Name] = max(depths[s.Name], depths[input]+1)
		}
		for len(layers) <= depths[s.Name] {
			layers = append(layers, nil)
		}
		layers[depths[s.Name]] = append(layers[depths[s.Name]], s)
	}
	return Figure{
		Name: "stages", Title: "The stages", Caption: "Each box gives a stage's name and its kind. Arrows lead from a stage to those that read it.",
		drawing: func(width vg.Length) layout { return layOutGraph(stages, layers, width) },
	}
}

// layOutGraph breaks a layer that is too wide into several rows.
func layOutGraph(stages []results.Stage, layers [][]results.Stage, width vg.Length) layout {
	const narrowestBox = 52
	var rows [][]results.Stage
	boxWidth := widestBox
	for _, layer := range layers {
		for row := range slices.Chunk(layer, int(width/(narrowestBox+boxGapX))) {
			rows, boxWidth = append(rows, row), min(boxWidth, width/vg.Length(len(row))-boxGapX)
		}
	}
	height, centres := vg.Length(len(rows))*(boxHeight+boxGapY), map[string]vg.Point{}
	for down, row := range rows {
		for across, s := range row {
			centres[s.Name] = vg.Point{
				X: width/2 + (vg.Length(across)-vg.Length(len(row)-1)/2)*(boxWidth+boxGapX),
				Y: height - (vg.Length(down)+0.5)*(boxHeight+boxGapY),
			}
		}
	}
	return layout{width, height, func(c draw.Canvas) {
		half, names := vg.Point{Y: boxHeight / 2}, make([]string, len(stages))
		for i, s := range stages {
			names[i] = s.Name
			for _, input := range s.From {
				paintArrow(c, centres[input].Sub(half), centres[s.Name].Add(half))
			}
		}
		for i, name := range fitted(names, normalType, boxWidth-2) {
			paintBox(c, centres[names[i]], boxWidth, name, stages[i].Kind)
		}
	}}
}

func paintArrow(c draw.Canvas, from, tip vg.Point) {
	base, bend := tip.Add(vg.Point{Y: arrowHead}), vg.Point{Y: (tip.Y - from.Y) / 2}
	var shaft vg.Path
	shaft.Move(from)
	shaft.CubeTo(from.Add(bend), base.Sub(bend), base)
	c.SetLineStyle(draw.LineStyle{Color: grey, Width: 0.8})
	c.Stroke(shaft)
	c.FillPolygon(grey, []vg.Point{tip, base.Add(vg.Point{X: 2.2}), base.Sub(vg.Point{X: 2.2})})
}

func paintBox(c draw.Canvas, centre vg.Point, width vg.Length, name, kind string) {
	half := vg.Point{X: width / 2, Y: boxHeight / 2}
	box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	c.SetColor(faint)
	c.Fill(box)
	c.SetLineStyle(draw.LineStyle{Color: blue, Width: 0.8})
	c.Stroke(box)
	c.FillText(lettering(normalType, text.XCenter, text.YCenter), centre.Add(vg.Point{Y: 5.5}), name)
	below := lettering(smallType, text.XCenter, text.YCenter)
	below.Color = grey
	c.FillText(below, centre.Sub(vg.Point{Y: 5}), short(kind, smallType, width-2))
}
