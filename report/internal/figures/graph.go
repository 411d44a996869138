package figures

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/results"
)

const (
	boxWidth, boxHeight vg.Length = 76, 28
	boxGapX, boxGapY    vg.Length = 24, 10
)

// Graph draws the stages, which come after their inputs, from left to right.
func Graph(stages []results.Stage) Figure {
	depths, rows := map[string]int{}, map[string]int{}
	var counts []int
	tallest := 1
	for _, s := range stages {
		depth := 0
		for _, input := range s.From {
			depth = max(depth, depths[input]+1)
		}
		for len(counts) <= depth {
			counts = append(counts, 0)
		}
		depths[s.Name], rows[s.Name] = depth, counts[depth]
		counts[depth]++
		tallest = max(tallest, counts[depth])
	}
	width := max(pageWidth, vg.Length(len(counts))*(boxWidth+boxGapX))
	return Figure{
		Name: "stages", Title: "The stages", Caption: "Each box gives a stage's name and its kind. Arrows lead from a stage to those that read it.",
		drawing: drawing{width, vg.Length(tallest)*(boxHeight+boxGapY) + boxGapY, func(c draw.Canvas) {
			centre := func(name string) vg.Point {
				across, down := float64(depths[name])-float64(len(counts)-1)/2, float64(rows[name])-float64(counts[depths[name]]-1)/2
				return c.Center().Add(vg.Point{X: vg.Length(across) * (boxWidth + boxGapX), Y: -vg.Length(down) * (boxHeight + boxGapY)})
			}
			for _, s := range stages {
				for _, input := range s.From {
					paintArrow(c, centre(input).Add(vg.Point{X: boxWidth / 2}), centre(s.Name).Sub(vg.Point{X: boxWidth / 2}))
				}
			}
			for _, s := range stages {
				paintBox(c, centre(s.Name), s)
			}
		}},
	}
}

func paintArrow(c draw.Canvas, from, tip vg.Point) {
	base, bend := tip.Sub(vg.Point{X: 5}), vg.Point{X: (tip.X - from.X) / 2}
	var shaft vg.Path
	shaft.Move(from)
	shaft.CubeTo(from.Add(bend), base.Sub(bend), base)
	c.SetLineStyle(draw.LineStyle{Color: grey, Width: 0.8})
	c.Stroke(shaft)
	c.FillPolygon(grey, []vg.Point{tip, base.Add(vg.Point{Y: 2.2}), base.Sub(vg.Point{Y: 2.2})})
}

func paintBox(c draw.Canvas, centre vg.Point, s results.Stage) {
	half := vg.Point{X: boxWidth / 2, Y: boxHeight / 2}
	box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	c.SetColor(faint)
	c.Fill(box)
	c.SetLineStyle(draw.LineStyle{Color: blue, Width: 0.8})
	c.Stroke(box)
	c.FillText(lettering(normalType, text.XCenter, text.YCenter), centre.Add(vg.Point{Y: 5.5}), short(s.Name, 17))
	kind := lettering(smallType, text.XCenter, text.YCenter)
	kind.Color = grey
	c.FillText(kind, centre.Sub(vg.Point{Y: 5}), short(s.Kind, 17))
}
