package forward

import (
	"errors"
	"math"
	"sync"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("normal_mixture", "A weighted sum of normal distributions.", func() Model { return &NormalMixture{} })
}

// NormalMixture is a weighted sum of normal distributions.
type NormalMixture struct {
	Dimension  int         `json:"dimension" required:"true" min:"1" max:"1000" help:"The number of variables."`
	Components []Component `json:"components" required:"true" min:"1" max:"1000" help:"The normal distributions."`
}

// A Component is one normal distribution of a mixture.
type Component struct {
	Weight float64 `json:"weight" required:"true" help:"Its share of the mass, above 0. The weights are scaled to sum to 1."`
	Shape
}

// Traits implements [Described].
func (m *NormalMixture) Traits() Traits {
	return Traits{Bytes: float64(len(m.Components)) * NormalBytes(m.Dimension)}
}

// Target implements [Model].
func (m *NormalMixture) Target() (Target, error) {
	total := 0.0
	for _, c := range m.Components {
		total += c.Weight
	}
	normals := lanes.NewNormals(len(m.Components), m.Dimension, 1)
	for k, c := range m.Components {
		err := c.set(normals, k)
		if !(c.Weight > 0) {
			err = setting.At("weight", errors.New("must be above 0; leave the component out to give it no mass"))
		}
		if err != nil {
			return nil, setting.AtItem("components", k, err)
		}
		normals.Weight(k)[0] = c.Weight / total
	}
	return newMixture(normals), nil
}

// A mixture is the target of a [NormalMixture].
type mixture struct {
	*kernel.Mixture
	normals *lanes.Normals
	// variances holds the diagonal of each component's covariance.
	variances     [][]float64
	probabilities func() []float64
}

func newMixture(normals *lanes.Normals) *mixture {
	m := &mixture{Mixture: kernel.NewMixture(normals), normals: normals}
	for k := range normals.Count {
		m.variances = append(m.variances, normals.Variances(k).Flat())
	}
	m.probabilities = sync.OnceValue(m.findProbabilities)
	return m
}

func (m *mixture) Variables() []string { return numbered(m.normals.Dimension) }

func (*mixture) Traits() Traits { return inKernels }

func (m *mixture) Open(replicates lanes.Replicates) (Density, error) {
	scratch := lanes.NewMat(m.normals.Dimension, replicates.Count)
	return smooth{
		func(dst lanes.Vec, x *lanes.Mat) { m.LogDensity(dst, x, scratch) },
		func(dst, x *lanes.Mat) { m.Gradient(dst, x, scratch) },
	}, nil
}

// component returns the weight of component k, and the moments of its variable i.
func (m *mixture) component(k, i int) (weight, mean, variance float64) {
	return m.normals.Weight(k)[0], m.normals.Mean(k).Flat()[i], m.variances[k][i]
}

func (m *mixture) Moments() (mean, variance []float64) {
	mean, variance = make([]float64, m.normals.Dimension), make([]float64, m.normals.Dimension)
	for i := range mean {
		for k := range m.normals.Count {
			w, mu, _ := m.component(k, i)
			mean[i] += float64(w * mu)
		}
		for k := range m.normals.Count {
			w, mu, v := m.component(k, i)
			variance[i] += float64(w * math.FMA(mu-mean[i], mu-mean[i], v))
		}
	}
	return mean, variance
}

func (m *mixture) MarginalDensity(variable int, x float64) float64 {
	sum := 0.0
	for k := range m.normals.Count {
		w, mu, v := m.component(k, variable)
		sum = math.FMA(w, normalDensity(x-mu, v), sum)
	}
	return sum
}

func (m *mixture) MarginalCDF(variable int, x float64) float64 {
	weights, z := make([]float64, m.normals.Count), lanes.NewVec(m.normals.Count, 0)
	for k := range z {
		w, mu, v := m.component(k, variable)
		weights[k], z[k] = w, (x-mu)/math.Sqrt(v)
	}
	return lanes.Dot(weights, phi(z))
}

func (m *mixture) Probabilities() []float64 { return m.probabilities() }

func (m *mixture) Weights() []float64 {
	if m.normals.Count == 1 {
		return nil
	}
	var weights []float64
	for k := range m.normals.Count {
		for j := range k {
			if m.normals.Coincide(j, k) {
				return nil
			}
		}
		weights = append(weights, m.normals.Weight(k)[0])
	}
	return weights
}

func (m *mixture) Classify(dst lanes.Vec, x, scratch *lanes.Mat) { m.Likeliest(dst, x, scratch) }
