package forward

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// MaxDimension is the most parameters that a target may have, entries of vectors included.
const MaxDimension = 100_000

// A Parameter is a number, or a vector of numbers, that chains move over.
type Parameter struct {
	Lower       *float64 `json:"lower,omitempty" help:"It stays above this."`
	Upper       *float64 `json:"upper,omitempty" help:"It stays below this."`
	Size        int      `json:"size,omitempty" min:"1" max:"100000" help:"Makes it a vector with this many entries."`
	Simplex     bool     `json:"simplex,omitempty" help:"Its entries are positive and sum to 1."`
	Ordered     bool     `json:"ordered,omitempty" help:"Its entries increase."`
	Correlation bool     `json:"correlation,omitempty" help:"It is a correlation matrix, with size rows."`
}

// Parameters is the `parameters` setting of a model, in the order written.
type Parameters = setting.Named[Parameter]

// A Space is the set of points that a model's parameters may take.
type Space struct {
	names []string
	parts []part
	// dimension is the number of free coordinates: a simplex has one fewer than entries.
	dimension int
}

// A part is one parameter: its rows in a point, and its rows among the coordinates.
type part struct {
	name         string
	rows, free   Rows
	lower, upper float64
	simplex      bool
	// ordered is 1 or 0, as the kernels take it.
	ordered int
	// correlated is the number of a correlation matrix's variables, or 0.
	correlated int
}

// Rows is the rows from First up to, but without, End.
type Rows struct{ First, End int }

// Bounded is a target whose parameters have names of their own, and perhaps
// bounds. They are the first of its variables; the others are derived from them.
type Bounded interface {
	Space() *Space
}

// SpaceOf returns the target's space, which is all of Rᵈ unless it is [Bounded].
func SpaceOf(target Target) *Space {
	if bounded, ok := target.(Bounded); ok {
		return bounded.Space()
	}
	s := &Space{}
	for _, name := range target.Variables() {
		s.add(part{name: name, lower: math.Inf(-1), upper: math.Inf(1)}, 0)
	}
	return s
}

// NewSpace checks the parameters. An error blames one of them by its name.
func NewSpace(parameters Parameters) (*Space, error) {
	if len(parameters) == 0 {
		return nil, errors.New("is empty; name at least one parameter, such as `mu: {}`")
	}
	s := &Space{}
	for _, named := range parameters {
		p, err := named.Value.part(named.Name)
		if s.add(p, named.Value.Size); err == nil && len(s.names) > MaxDimension {
			err = fmt.Errorf("brings the number of parameters to %d; the limit is %d", len(s.names), MaxDimension)
		}
		if err != nil {
			return nil, setting.At(named.Name, err)
		}
	}
	return s, nil
}

func (p Parameter) part(name string) (part, error) {
	if p.Correlation {
		return p.correlationPart(name)
	}
	q := part{name: name, lower: math.Inf(-1), upper: math.Inf(1), simplex: p.Simplex}
	if p.Lower != nil {
		q.lower = *p.Lower
	}
	if p.Upper != nil {
		q.upper = *p.Upper
	}
	if p.Ordered {
		q.ordered = 1
	}
	switch {
	case !(q.lower < q.upper):
		return q, setting.Errorf("upper", "is %g, which is not above the lower bound %g; leave room between them", q.upper, q.lower)
	case (p.Simplex || p.Ordered) && p.Size < 2:
		return q, errors.New("needs a size of 2 or more to be a simplex or ordered; add, say, `size: 3`")
	case p.Simplex && (p.Lower != nil || p.Upper != nil || p.Ordered):
		return q, errors.New("is a simplex, whose entries lie between 0 and 1 in any order; leave out lower, upper and ordered")
	case p.Simplex:
		q.lower = 0
	}
	return q, nil
}

// add appends a parameter, which is a single number if size is 0.
func (s *Space) add(p part, size int) {
	first := len(s.names)
	if p.correlated > 0 {
		s.names, size = append(s.names, p.pairNames()...), 0
	} else if size == 0 {
		s.names = append(s.names, p.name)
	}
	for i := range size {
		s.names = append(s.names, fmt.Sprintf("%s[%d]", p.name, i+1))
	}
	p.rows, p.free = Rows{first, len(s.names)}, Rows{s.dimension, s.dimension + len(s.names) - first}
	if p.simplex {
		p.free.End--
	}
	s.parts, s.dimension = append(s.parts, p), p.free.End
}

// Names names the rows of a point: mu, z[1], z[2], ...
func (s *Space) Names() []string { return slices.Clone(s.names) }

// Dimension is the number of free coordinates. A simplex has one fewer than entries.
func (s *Space) Dimension() int { return s.dimension }

// Find returns the rows of a point that hold the named parameter.
func (s *Space) Find(name string) (rows Rows, found bool) {
	i := slices.IndexFunc(s.parts, func(p part) bool { return p.name == name })
	if i < 0 {
		return Rows{}, false
	}
	return s.parts[i].rows, true
}

// Coordinates returns the rows among the coordinates that move the named parameter, which must exist.
func (s *Space) Coordinates(name string) Rows { return s.named(name).free }

// Entrywise reports whether each entry of the named parameter is moved by one coordinate, and by no other.
func (s *Space) Entrywise(name string) bool {
	p := s.named(name)
	return p.ordered == 0 && p.correlated == 0 && p.free.End-p.free.First == p.rows.End-p.rows.First
}

func (s *Space) named(name string) part {
	return s.parts[slices.IndexFunc(s.parts, func(p part) bool { return p.name == name })]
}

// Bounds returns the limits of a point's row, which are infinite where there are none.
func (s *Space) Bounds(row int) (lower, upper float64) {
	p := s.parts[slices.IndexFunc(s.parts, func(p part) bool { return row < p.rows.End })]
	if p.simplex {
		return 0, 1
	}
	return p.lower, p.upper
}

// simplexSlack is how far from 1 the entries of a simplex that a user typed may sum.
const simplexSlack = 1e-6

// Check returns an error that names a parameter if point lies outside the space.
func (s *Space) Check(point []float64) error {
	for _, p := range s.parts {
		lower, sum := p.lower, 0.0
		for row := p.rows.First; row < p.rows.End; row++ {
			switch x := point[row]; {
			case !(x > lower):
				return fmt.Errorf("%s is %g, but must be above %g", s.names[row], x, lower)
			case !(x < p.upper):
				return fmt.Errorf("%s is %g, but must be below %g", s.names[row], x, p.upper)
			case p.ordered == 1:
				lower = x
			}
			sum += point[row]
		}
		if p.simplex && math.Abs(sum-1) > simplexSlack {
			return fmt.Errorf("the entries of %s sum to %g, but those of a simplex sum to 1", p.name, sum)
		}
		if err := p.checkCorrelation(point); err != nil {
			return err
		}
	}
	return nil
}

// mostDescribed is how many of a point's entries a message shows.
const mostDescribed = 30

// Describe spells a point with its names, for a message. Of a long one it spells the entries that are farthest from 0.
func (s *Space) Describe(point []float64) string {
	rows := make([]int, len(s.names))
	for row := range rows {
		rows[row] = row
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(math.Abs(point[b]), math.Abs(point[a])) })
	var text []byte
	for _, row := range slices.Sorted(slices.Values(rows[:min(len(rows), mostDescribed)])) {
		if len(text) > 0 {
			text = append(text, ", "...)
		}
		text = fmt.Appendf(text, "%s = %.6g", s.names[row], point[row])
	}
	if more := len(rows) - mostDescribed; more > 0 {
		text = fmt.Appendf(text, " and %d more", more)
	}
	return string(text)
}
