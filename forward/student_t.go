package forward

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("student_t", "A multivariate Student t, whose `covariance` is its scale matrix.",
		func() Model { return &StudentT{DF: 4} })
}

// StudentT is the multivariate t distribution. Its mean and covariance settings
// are its centre and scale matrix; its true covariance is df/(df-2) times that.
type StudentT struct {
	Normal
	DF float64 `json:"df" min:"0.01" max:"1000000" help:"The degrees of freedom."`
}

type studentT struct {
	normal    *lanes.Normals
	variances []float64
	df        float64
}

// Target implements [Model].
func (m *StudentT) Target() (Target, error) {
	normal := lanes.NewNormals(1, m.Dimension, 1)
	if err := m.set(normal, 0); err != nil {
		return nil, err
	}
	return &studentT{normal, normal.Variances(0).Flat(), m.DF}, nil
}

func (t *studentT) Variables() []string { return numbered(t.normal.Dimension) }

// logPeak is the log density at the centre in d dimensions, for the scale matrix I.
func (t *studentT) logPeak(d int) float64 {
	half := float64(float64(d) / 2)
	return math.FMA(-half, lanes.LogOf(t.df*math.Pi), lanes.LgammaOf(math.FMA(0.5, t.df, half))-lanes.LgammaOf(t.df/2))
}

func (*studentT) Traits() Traits { return inKernels }

func (t *studentT) Open(replicates lanes.Replicates) (Density, error) {
	d := t.normal.Dimension
	height, scratch := lanes.NewMat(1, 1), lanes.NewMat(d, replicates.Count)
	kernel.LogConstants(height, t.normal.Mat, d)
	constant := t.logPeak(d) + height.Flat()[0]
	return smooth{
		func(dst lanes.Vec, x *lanes.Mat) { lanes.StudentT(dst, x, scratch, t.normal.Flat(), t.df, constant) },
		func(dst, x *lanes.Mat) { kernel.StudentTGradient(dst, x, scratch, t.normal.Flat(), t.df) },
	}, nil
}

func (t *studentT) Moments() (mean, variance []float64) {
	for i, centre := range t.normal.Mean(0).Flat() {
		mean, variance = append(mean, centre), append(variance, t.variances[i]*t.df/(t.df-2))
		if t.df <= 1 {
			mean[i] = math.NaN()
		}
		if t.df <= 2 {
			variance[i] = math.NaN()
		}
	}
	return mean, variance
}

// Draw takes each standardised coordinate given the i before it, whose squares sum
// to S: it is a t with df + i degrees of freedom and the scale √((df + S)/(df + i)).
// A t with ν of them is √(ν(U^(-2/ν) - 1))·cos θ (Bailey 1994).
func (t *studentT) Draw(x *lanes.Mat, random *lanes.Streams) {
	d, width := x.Rows(), x.Width()
	z, other, uniforms := lanes.NewMat(d, width), lanes.NewMat(d, width), lanes.NewMat(d, width)
	random.Normals(z)
	random.Normals(other)
	random.Uniforms(uniforms)
	spread := lanes.NewVec(width, t.df)
	for i := range d {
		for lane, a := range z.Row(i) {
			b := other.Row(i)[lane]
			cosine := a / math.Sqrt(math.FMA(a, a, float64(b*b)))
			power := lanes.ExpOf(-2 / (t.df + float64(i)) * lanes.LogOf(uniforms.Row(i)[lane]))
			coordinate := math.Sqrt(spread[lane]*(power-1)) * cosine
			z.Row(i)[lane], spread[lane] = coordinate, math.FMA(coordinate, coordinate, spread[lane])
		}
	}
	kernel.Walk(x, lanes.Repeat(t.normal.Mean(0).Flat(), width), z, lanes.Repeat(t.normal.Flat(), width), lanes.NewVec(width, 0), 1)
}

func (t *studentT) MarginalDensity(variable int, x float64) float64 {
	deviation, variance := x-t.normal.Mean(0).Flat()[variable], t.variances[variable]
	decay := lanes.LogOf(1 + deviation*deviation/(variance*t.df))
	return lanes.ExpOf(math.FMA(-(t.df+1)/2, decay, t.logPeak(1))) / math.Sqrt(variance)
}

// MarginalCDF takes the mass beyond |z| from the series of the incomplete beta function (DLMF 8.17.8), whose
// terms are all positive. Near the centre, the series for the mass within |z| is the shorter one.
func (t *studentT) MarginalCDF(variable int, x float64) float64 {
	const centre = 30
	z := (x - t.normal.Mean(0).Flat()[variable]) / math.Sqrt(t.variances[variable])
	ratio := lanes.Vec{z / math.Sqrt(t.df)}
	lanes.Log1pSquare(ratio, ratio)
	// Both series are multiples of |z| times the density.
	factor := math.Abs(z) * lanes.ExpOf(math.FMA(-(t.df+1)/2, ratio[0], t.logPeak(1)))
	series := func(a, u float64) (sum float64) {
		for n, term := 0.0, 1.0; sum+term != sum; n++ {
			sum, term = sum+term, term*u*(float64((t.df+1)/2)+n)/(a+1+n)
		}
		return sum
	}
	var tail float64
	if square := float64(z * z); square < min(t.df, centre) {
		tail = math.FMA(-factor, series(0.5, square/(t.df+square)), 0.5)
	} else if factor > 0 {
		tail = float64(factor / t.df * series(float64(t.df/2), t.df/(t.df+square)))
	}
	if z > 0 {
		return 1 - tail
	}
	return tail
}
