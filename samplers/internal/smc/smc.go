// Package smc moves a population of particles from a wide reference distribution to a
// target, by tempered sequential Monte Carlo (Del Moral, Doucet and Jasra 2006). The particles
// pass through the densities ρ^(1-β)·π^β, from β = 0 to 1, and so reach modes that no climb would.
package smc

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// Width is the number of particles that are evaluated together.
const Width = 64

// A Problem is a reference ρ and a target π on the same coordinates. Its functions take [Width] lanes.
type Problem struct {
	Dimension int
	// Draw fills u with draws from about ρ.
	Draw func(u *lanes.Mat)
	// Evaluate gives ln ρ and ln π at u. It reports whether the search may go on.
	Evaluate func(logReference, logTarget lanes.Vec, u *lanes.Mat) bool
	// Random has a stream for each lane.
	Random *lanes.Streams
}

// A Particle is a point, with ln ρ and ln π there.
type Particle struct {
	U                       []float64
	LogReference, LogTarget float64
}

// A Population is particles of equal weight.
type Population struct {
	Particles []Particle
	// Beta is 1 if they reached the target before the evaluations ran out.
	Beta float64
	// Highest is the point of the highest density that was evaluated.
	Highest Particle

	Problem
	// left counts the evaluations that may still be made.
	left                    int
	u, uniforms             *lanes.Mat
	logReference, logTarget lanes.Vec
}

// Each temperature halves the effective sample size, and is followed by so many moves of every particle.
const movesPerTemperature = 4

// size is the number of particles that a budget allows. A quarter of it goes to the first
// draws. The number of temperatures is a guess: it grows with what there is to learn.
func size(evaluations, d int) int {
	temperatures := 12 + 3*d
	return 3 * evaluations / 4 / (temperatures * movesPerTemperature) / Width * Width
}

// Affords reports whether so many evaluations allow enough particles to span d dimensions.
func Affords(evaluations, d int) bool { return size(evaluations, d) >= 4*d }

// Run returns the population after about so many evaluations, which must afford it.
// It returns nil if no draw from the reference has a positive density.
func Run(problem Problem, evaluations int) *Population {
	d, size := problem.Dimension, size(evaluations, problem.Dimension)
	p := &Population{
		Problem: problem, left: evaluations, Highest: Particle{LogTarget: math.Inf(-1)},
		u: lanes.NewMat(d, Width), uniforms: lanes.NewMat(moveUniforms, Width), logReference: lanes.NewVec(Width, 0), logTarget: lanes.NewVec(Width, 0),
	}
	if p.draw(evaluations / 4); len(p.Particles) == 0 {
		return nil
	}
	for p.Beta < 1 && p.left > 0 {
		p.resample(p.temper(size), size)
		for range movesPerTemperature {
			for particles := range slices.Chunk(p.Particles, Width) {
				p.move(particles)
			}
		}
	}
	return p
}

// evaluate fills in the densities at p.u, with -Inf for any that is not finite.
func (p *Population) evaluate() {
	if p.left -= Width; !p.Evaluate(p.logReference, p.logTarget, p.u) {
		p.left = 0
		p.logTarget.Fill(math.Inf(-1))
	}
	for lane, logTarget := range p.logTarget {
		if !(math.Abs(logTarget-p.logReference[lane]) < math.Inf(1)) {
			p.logTarget[lane] = math.Inf(-1)
		} else if logTarget > p.Highest.LogTarget {
			p.Highest = p.particle(nil, lane)
		}
	}
}

func (p *Population) particle(room []float64, lane int) Particle {
	return Particle{p.u.Column(room, lane), p.logReference[lane], p.logTarget[lane]}
}

// draw makes so many draws from the reference, and keeps those where the target has a density.
func (p *Population) draw(count int) {
	for range count / Width {
		p.Draw(p.u)
		p.evaluate()
		room := make([]float64, Width*p.Dimension)
		for lane, logTarget := range p.logTarget {
			if logTarget > math.Inf(-1) {
				p.Particles = append(p.Particles, p.particle(room[lane*p.Dimension:][:0], lane))
			}
		}
	}
}

// temper raises β as far as leaves an effective sample of half of size, and returns the particles' weights.
func (p *Population) temper(size int) (weights lanes.Vec) {
	logRatios := make(lanes.Vec, len(p.Particles))
	for i, particle := range p.Particles {
		logRatios[i] = particle.LogTarget - particle.LogReference
	}
	lanes.Affine(logRatios, logRatios, 1, -slices.Max(logRatios))
	weights = make(lanes.Vec, len(logRatios))
	suffices := func(step float64) bool {
		lanes.Affine(weights, logRatios, step, 0)
		lanes.Exp(weights, weights)
		total := sum(weights)
		return 2*total*total >= float64(min(size, len(weights)))*lanes.Dot(weights, weights)
	}
	if suffices(1 - p.Beta) {
		p.Beta = 1
		return weights
	}
	// The step may lie anywhere down to the smallest number, so it is its log that is bisected.
	logStep := lanes.LogOf(1-p.Beta) - 512
	for reach := 256.0; reach > 0.1; reach /= 2 {
		if suffices(lanes.ExpOf(logStep + reach)) {
			logStep += reach
		}
	}
	p.Beta += lanes.ExpOf(logStep)
	suffices(lanes.ExpOf(logStep))
	return weights
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// resample draws so many particles by their weights, systematically.
func (p *Population) resample(weights []float64, size int) {
	p.Random.Uniforms(p.uniforms)
	spacing := sum(weights) / float64(size)
	drawn, room := make([]Particle, size), make([]float64, 0, size*p.Dimension)
	from, passed := 0, weights[0]
	for i := range drawn {
		for ; passed < (float64(i)+p.uniforms.Row(0)[0])*spacing && from < len(weights)-1; passed += weights[from] {
			from++
		}
		drawn[i], room = p.Particles[from], append(room, p.Particles[from].U...)
		drawn[i].U = slices.Clip(room[i*p.Dimension:])
	}
	p.Particles = drawn
}

// The rows of a move's uniforms.
const (
	firstPartner = iota
	secondPartner
	stepLength
	coordinateChoice
	threshold
	moveUniforms
)

// move makes a Metropolis step by differential evolution (ter Braak 2006): y = x + γ(a - b) for two
// other particles. The factor γ = u³ has all sizes, from a jump between modes to a step within the narrowest.
// Half of the steps change only one coordinate, which also lets the particles leave a subspace.
func (p *Population) move(particles []Particle) {
	p.Random.Uniforms(p.uniforms)
	d, all, proposed := p.Dimension, float64(len(p.Particles)), p.u.Flat()
	for lane, x := range particles {
		u := func(row int) float64 { return p.uniforms.Flat()[row*Width+lane] }
		a, b := p.Particles[int(u(firstPartner)*all)].U, p.Particles[int(u(secondPartner)*all)].U
		gamma, only := u(stepLength)*u(stepLength)*u(stepLength), int(u(coordinateChoice)*float64(2*d))
		for i, v := range x.U {
			if only == i || only >= d {
				v = math.FMA(gamma, a[i]-b[i], v)
			}
			proposed[i*Width+lane] = v
		}
	}
	p.evaluate()
	logThreshold := p.uniforms.Row(threshold)
	lanes.Log(logThreshold, logThreshold)
	for lane, x := range particles {
		logRatio := math.FMA(p.Beta, p.logTarget[lane]-x.LogTarget, float64((1-p.Beta)*(p.logReference[lane]-x.LogReference)))
		if logThreshold[lane] < logRatio {
			particles[lane] = p.particle(x.U[:0], lane)
		}
	}
}
