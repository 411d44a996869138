package samplers

import (
	"fmt"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func component(weight float64, mean setting.Vector, covariance setting.Covariance) forward.Component {
	return forward.Component{Weight: weight, Shape: forward.Shape{Mean: mean, Covariance: covariance}}
}

// tableTarget is a row of the ten-target table.
func tableTarget(d int, m, s float64) forward.Target {
	return must((&forward.NormalMixture{Dimension: d, Components: []forward.Component{
		component(0.5, setting.Fill(-m), setting.Isotropic(1)), component(0.5, setting.Fill(m), setting.Isotropic(s)),
	}}).Target())
}

type named struct {
	name string
	Algorithm
}

// tableSamplers are the six samplers with the table's tuning.
func tableSamplers(d int, s float64) []named {
	regions := defaultRegions()
	if regions.Covariance = setting.Isotropic(10); d == 2 {
		regions.Covariance = setting.Isotropic(50)
	}
	regions.RegionCovariances = []setting.Covariance{setting.Isotropic(0.1), setting.Isotropic(s / 10)}
	regions.RegionMeans = []setting.Vector{setting.Pad(-2), setting.Pad(2)}
	fixed := RAPT{regions, &Plane{Normal: setting.Pad(-1)}}
	return []named{
		{"rwm", &regions.RWM},
		{"am", &AM{regions.Learning}},
		{"rapt", &fixed},
		{"roadrunner", &RoadRunner{RAPT: fixed}},
		{"roadrunner2", &RoadRunner{RAPT: fixed, Reassign: true}},
		{"raptor", &RAPTOR{regions}},
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	samplers := tableSamplers(5, 4)
	learning := samplers[1].Algorithm.(*AM).Learning
	samplers = append(samplers, named{"ram", &RAM{learning.RWM, optimalAcceptance}}, named{"dram", &DRAM{AM{learning}, 0.2}})
	for _, a := range samplers {
		block := must(NewBlock(tableTarget(5, 1, 4), lanes.Replicates{Count: 8}, [][]float64{make([]float64, 5)}))
		sampler := must(a.Start(block))
		// The first call, which is not counted, takes the sampler past t0.
		allocations := testing.AllocsPerRun(1, func() {
			for range 2 * learning.AdaptAfter {
				_ = block.Advance(sampler)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times", a.name, allocations)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	for _, d := range []int{2, 5, 10, 50} {
		for _, a := range tableSamplers(d, 1) {
			for _, width := range []int{1, 8, 16, 32, 64} {
				b.Run(fmt.Sprintf("d=%d/%s/lanes=%d", d, a.name, width), func(b *testing.B) {
					const steps = 1000
					target, first := tableTarget(d, 1, 1), 0
					for b.Loop() {
						block := must(NewBlock(target, lanes.Replicates{First: first, Count: width}, [][]float64{make([]float64, d)}))
						sampler := must(a.Start(block))
						for range steps {
							_ = block.Advance(sampler)
						}
						first += width
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(first*steps), "ns/step")
					b.ReportMetric(0, "ns/op")
				})
			}
		}
	}
}
