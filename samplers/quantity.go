package samplers

import "github.com/roadrunner/roadrunner/lanes"

// A Quantity is one number of what a sampler has learnt.
type Quantity struct {
	Name string
	// Region, Row and Column count from 1, and are 0 where they do not apply.
	// What belongs to the global proposal has no region.
	Region, Row, Column int
	Value               float64
}

// regionOf numbers normal k. The one after the given number of regions is global.
func regionOf(k, regions int) int { return (k + 1) % (regions + 1) }

// describeStates lists the mean and covariance of each normal that has been fitted to some states.
func describeStates(fitted *lanes.Normals, regions int) (quantities []Quantity) {
	for k := range fitted.Count {
		if fitted.Weight(k)[0] > 0 {
			quantities = append(quantities, describeVector("mean", regionOf(k, regions), fitted.Mean(k).Flat())...)
			quantities = append(quantities, describeMatrix("covariance", regionOf(k, regions), fitted.Covariance(k).Flat(), fitted.Dimension)...)
		}
	}
	return quantities
}

// describeProposals lists the covariance of each random walk's step.
func describeProposals(proposals *lanes.Normals, regions int) (quantities []Quantity) {
	for k := range proposals.Count {
		quantities = append(quantities, describeMatrix("proposal", regionOf(k, regions), proposals.Covariance(k).Flat(), proposals.Dimension)...)
	}
	return quantities
}

func describeWeights(components *lanes.Normals) (quantities []Quantity) {
	for k := range components.Count {
		quantities = append(quantities, Quantity{Name: "weight", Region: k + 1, Value: components.Weight(k)[0]})
	}
	return quantities
}

// describePlanes lists the plane of each pair of regions under the first of them,
// with the second as its column.
func describePlanes(planes []float64, regions int) (quantities []Quantity) {
	size := len(planes) / (regions * (regions - 1) / 2)
	for j := 2; j <= regions; j++ {
		for i := 1; i < j; i++ {
			for row, x := range planes[1:size] {
				quantities = append(quantities, Quantity{"plane_normal", i, row + 1, j, x})
			}
			quantities = append(quantities, Quantity{"plane_offset", i, 0, j, planes[0]})
			planes = planes[size:]
		}
	}
	return quantities
}

func describeVector(name string, region int, values []float64) (quantities []Quantity) {
	for i, x := range values {
		quantities = append(quantities, Quantity{name, region, i + 1, 0, x})
	}
	return quantities
}

func describeMatrix(name string, region int, entries []float64, columns int) (quantities []Quantity) {
	for i, x := range entries {
		quantities = append(quantities, Quantity{name, region, i/columns + 1, i%columns + 1, x})
	}
	return quantities
}
