package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// mostModes bounds the modes that a lane keeps of its search, and so the cost of a jump.
const mostModes = 64

// A modeJump takes x from the mode j that it belongs to, to the same standardised position in
// another mode k: y = μ_k + E_k·E_j⁻¹(x - μ_j) (Pompe, Holmes and Łatuszyński 2020). The modes are
// those of the search and never change, so none is lost when the mixture has no component for it.
type modeJump struct {
	// modes holds those of each lane, and chances how likely each is to be chosen.
	modes   [][]modes.Mode
	chances [][]float64
	// logDets holds ln det E of each mode.
	logDets [][]float64
	// correction is what the proposal adds to the acceptance ratio of each lane's last candidate.
	correction lanes.Vec
	uniforms   *lanes.Mat
	x, z       []float64
}

func newModeJump(b *Block, found [][]modes.Mode) *modeJump {
	j := &modeJump{modes: found, correction: b.Vec(), uniforms: b.Mat(2), z: make([]float64, b.Dimension)}
	for _, own := range found {
		// The masses are rough, so half of the chance is shared out equally.
		chances, logDets, total := make([]float64, len(own)), make([]float64, len(own)), 0.0
		for k, mode := range own {
			chances[k], logDets[k] = lanes.ExpOf(mode.LogMass-own[0].LogMass), mode.Factor.LogDet()
			total += chances[k]
		}
		lanes.Affine(chances, chances, 0.5/total, 0.5/float64(len(own)))
		j.chances, j.logDets = append(j.chances, chances), append(j.logDets, logDets)
	}
	return j
}

// replace puts a jump in place of half of the candidates, in the lanes that know of several modes.
func (j *modeJump) replace(y *Candidate, c *Chain) {
	c.Random.Uniforms(j.uniforms)
	j.correction.Fill(1)
	for lane, own := range j.modes {
		if len(own) < 2 || j.uniforms.Row(0)[lane] < 0.5 {
			continue
		}
		j.x = c.X.Column(j.x[:0], lane)
		from, chances := j.modeOf(lane, j.x), j.chances[lane]
		to := chooseOther(chances, from, j.uniforms.Row(1)[lane])
		own[from].Standardise(j.z, j.x)
		point := own[to].At(j.z)
		y.Y.SetColumn(lane, point)
		// Only from a point that belongs to the other mode does the opposite jump lead back.
		if j.correction[lane] = 0; j.modeOf(lane, point) == to {
			choice := chances[from] * (1 - chances[from]) / (chances[to] * (1 - chances[to]))
			j.correction[lane] = choice * lanes.ExpOf(j.logDets[lane][to]-j.logDets[lane][from])
		}
	}
}

// correct completes the acceptance ratios of the candidates that were replaced.
func (j *modeJump) correct(y *Candidate) { lanes.Mul(y.Odds, y.Odds, j.correction) }

// modeOf returns the mode whose normal, times its mass, is the highest at x.
func (j *modeJump) modeOf(lane int, x []float64) (likeliest int) {
	highest := math.Inf(-1)
	for k, mode := range j.modes[lane] {
		mode.Standardise(j.z, x)
		if height := math.FMA(-0.5, lanes.Dot(j.z, j.z), mode.LogMass-j.logDets[lane][k]); height > highest {
			likeliest, highest = k, height
		}
	}
	return likeliest
}

// chooseOther draws an index other than the given one by its chance, from the uniform u.
func chooseOther(chances []float64, given int, u float64) (chosen int) {
	rest := u * (1 - chances[given])
	for k, chance := range chances {
		if k == given {
			continue
		}
		if chosen, rest = k, rest-chance; rest < 0 {
			break
		}
	}
	return chosen
}
