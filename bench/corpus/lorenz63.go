package main

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/datafile"
)

func init() {
	forward.Register("lorenz63", "The three constants of Lorenz-63, given noisy states.", func() forward.Model { return &lorenz63{} })
}

// lorenz63 stands in for a model in another program, which would be too slow for many seeds.
type lorenz63 struct {
	Data       forward.File       `json:"data" required:"true" help:"The columns x, y and z, seen every 0.1 time units with noise of sd 2."`
	Parameters forward.Parameters `json:"parameters" required:"true" help:"The constants s, rho and beta, in that order."`
}

// programSeconds is what the kind program takes a point to cost, unless it is told otherwise.
const programSeconds = 5e-6

func (m *lorenz63) Target() (forward.Target, error) {
	table, err := datafile.Read(string(m.Data), datafile.Options{})
	if err != nil {
		return nil, err
	}
	var seen [3][]float64
	for i, name := range []string{"x", "y", "z"} {
		column, err := table.Column(name)
		if err != nil {
			return nil, err
		}
		if seen[i], err = column.Numbers(); err != nil {
			return nil, err
		}
	}
	return forward.Func{Parameters: m.Parameters, Seconds: programSeconds, LogDensity: func(constants []float64) (sum float64) {
		u := state{1, 1, 20}
		for row := range seen[0] {
			for range 5 {
				u = u.rungeKutta(0.02, constants)
			}
			dx, dy, dz := u.x-seen[0][row], u.y-seen[1][row], u.z-seen[2][row]
			sum -= (dx*dx + dy*dy + dz*dz) / 8
		}
		return sum
	}}.Target()
}

type state struct{ x, y, z float64 }

func (u state) plus(h float64, v state) state { return state{u.x + h*v.x, u.y + h*v.y, u.z + h*v.z} }

func (u state) rungeKutta(h float64, constants []float64) state {
	s, rho, beta := constants[0], constants[1], constants[2]
	rates := func(v state) state { return state{s * (v.y - v.x), v.x*(rho-v.z) - v.y, v.x*v.y - beta*v.z} }
	a := rates(u)
	b := rates(u.plus(h/2, a))
	c := rates(u.plus(h/2, b))
	d := rates(u.plus(h, c))
	return u.plus(h/6, a.plus(2, b).plus(2, c).plus(1, d))
}
