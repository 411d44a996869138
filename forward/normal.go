package forward

import "github.com/roadrunner/roadrunner/lanes"

func init() {
	Register("normal", "A normal distribution.", func() Model { return &Normal{} })
}

// Normal is a normal distribution.
type Normal struct {
	Dimension int `json:"dimension" required:"true" min:"1" max:"1000" help:"The number of variables."`
	Shape
}

// Traits implements [Described].
func (m *Normal) Traits() Traits { return Traits{Bytes: NormalBytes(m.Dimension)} }

// Target implements [Model].
func (m *Normal) Target() (Target, error) {
	normal := lanes.NewNormals(1, m.Dimension, 1)
	if err := m.set(normal, 0); err != nil {
		return nil, err
	}
	normal.Weight(0)[0] = 1
	return newMixture(normal), nil
}

// NormalBytes estimates the memory of one normal in d dimensions: a triangle, a few vectors and their headers.
func NormalBytes(d int) float64 { return float64(4*d*(d+9) + 256) }
