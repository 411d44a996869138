package stages

import (
	"errors"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	forward.Register("test_named", "", func() forward.Model { return &namedModel{} })
	forward.Register("test_faulty", "", func() forward.Model { return &faultyModel{} })
}

// namedModel has an exponential scale, two standard normals z, and the derived variable twice = 2 scale.
type namedModel struct {
	Cost    float64 `json:"cost"`
	Varying bool    `json:"varying"`
}

func (m *namedModel) Traits() forward.Traits {
	return forward.Traits{Seconds: m.Cost, Varying: m.Varying}
}

func (m *namedModel) Target() (forward.Target, error)                { return m, nil }
func (m *namedModel) Open(lanes.Replicates) (forward.Density, error) { return m, nil }
func (*namedModel) Variables() []string                              { return []string{"scale", "z[1]", "z[2]", "twice"} }
func (*namedModel) Derive(derived, parameters *lanes.Mat) error {
	lanes.Affine(derived.Row(0), parameters.Row(0), 2, 0)
	return nil
}

func (*namedModel) Space() *forward.Space {
	space, _ := forward.NewSpace(forward.Parameters{{Name: "scale", Value: forward.Parameter{Lower: new(0.0)}}, {Name: "z", Value: forward.Parameter{Size: 2}}})
	return space
}

func (*namedModel) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	for i := range dst {
		dst[i] = -x.Row(0)[i] - (x.Row(1)[i]*x.Row(1)[i]+x.Row(2)[i]*x.Row(2)[i])/2
	}
	return nil
}

// faultyModel is a standard normal that goes wrong from its 30th evaluation on, in every replicate that is 3 modulo Every.
type faultyModel struct {
	Fault string `json:"fault"`
	Every int    `json:"every"`
}

type faultyDensity struct {
	*faultyModel
	first, calls int
}

func (m *faultyModel) Target() (forward.Target, error) { return m, nil }
func (*faultyModel) Variables() []string               { return []string{"x1"} }

// Being vectorised lets a faulty replicate turn up in the spare lanes of its neighbours.
func (*faultyModel) Traits() forward.Traits { return forward.Traits{Vectorised: true} }

func (m *faultyModel) Open(r lanes.Replicates) (forward.Density, error) {
	return &faultyDensity{faultyModel: m, first: r.First}, nil
}

func (d *faultyDensity) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	d.calls++
	for i, x := range x.Row(0) {
		dst[i] = -x * x / 2
		if (d.first+i)%d.Every != 3%d.Every || d.calls < 30 {
			continue
		}
		switch d.Fault {
		case "error":
			return errors.New("the solver diverged")
		case "panic":
			panic("index out of range")
		case "infinity":
			dst[i] = math.Inf(1)
		}
	}
	return nil
}
