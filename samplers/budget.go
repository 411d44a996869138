package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Budget gives each replicate a number of evaluations in place of a number of iterations.
type Budget struct {
	// Evaluations is the most that a replicate may take. Its first BurnIn are
	// the burn-in, of which the search for modes may take Search.
	Evaluations, BurnIn, Search int
	// Paced is for a block of one replicate, and makes [Block.BurnIn] follow what that replicate's steps cost.
	Paced bool
}

// Erratic is an algorithm that must know when the burn-in ends, but cannot foresee what its steps
// cost. Under a budget its blocks are paced, so it reads [Block.BurnIn] afresh in each Adapt.
type Erratic interface{ Erratic() }

// spending holds a block to its budget.
type spending struct {
	Budget
	// safe is the number of calls up to which no replicate can overspend.
	safe int
	// refused counts this step's latest calls in a row that asked about nothing but replicates with no budget left.
	refused int
	// allowed is a copy of the points asked about, without those that were refused.
	allowed *lanes.Mat
	// beforeSteps is what the first replicate had spent before its first step.
	beforeSteps int
	// resting holds the chains of the replicates that have retired, as they then stood.
	resting []*lanes.Mat
}

// SetBudget must come before [Start]. It sets BurnIn to a number of the
// algorithm's steps that fits into the budget's burn-in, whatever the search takes.
func (b *Block) SetBudget(budget Budget, a Algorithm) {
	perStep, _ := Cost(a, b.Dimension)
	b.BurnIn = int(float64(budget.BurnIn-budget.Search) / (perStep * float64(len(b.Chains)*b.lanesEach())))
	b.spending = &spending{Budget: budget, allowed: b.Mat(b.Dimension)}
	for _, c := range b.Chains {
		b.spending.resting = append(b.spending.resting, c.Record.Clone())
	}
}

// Calls counts the calls of the target since the block was made or restored.
func (b *Block) Calls() int { return b.calls }

// CallsWithin returns a value of [Block.Calls] up to which the i-th replicate cannot have taken more than so many evaluations.
func (b *Block) CallsWithin(i, evaluations int) int {
	if left := evaluations - b.Evaluations(i); left >= 0 {
		return b.calls + left/b.lanesEach()
	}
	return b.calls - 1
}

// mostRefused is more calls than any step of fixed length makes. A step that has had so many refused
// is waiting for a point of positive density, as a slice sampler does, and is answered so that it ends.
const mostRefused = 4096

// charge counts a call of the target, and returns the points to make it with. Those beyond a
// budget are NaN, which a costly target passes by. They still count, which shows that the step was cut short.
func (b *Block) charge(x *lanes.Mat) *lanes.Mat {
	b.evaluations++
	b.calls++
	s := b.spending
	if s == nil || b.traits.Vectorised || b.calls <= s.safe || s.refused >= mostRefused {
		return x
	}
	copy(s.allowed.Flat(), x.Flat())
	asked, nowhere := s.allowed.Row(0), lanes.NewVec(b.Dimension, math.NaN())
	s.safe = math.MaxInt
	for i := range b.Width / b.lanesEach() {
		s.safe = min(s.safe, b.CallsWithin(i, s.Evaluations))
		first, end := b.LanesOf(i)
		for lane, excess := end-1, b.Evaluations(i)-s.Evaluations; lane >= first && excess > 0; lane-- {
			if !math.IsNaN(asked[lane]) {
				s.allowed.SetColumn(lane, nowhere)
				excess--
			}
		}
	}
	if s.refused++; slices.ContainsFunc(asked, func(v float64) bool { return !math.IsNaN(v) }) {
		s.refused = 0
	}
	return s.allowed
}

// affords reports whether a lane's replicate may take another evaluation.
func (b *Block) affords(lane int) bool {
	return b.spending == nil || b.Evaluations(lane/b.lanesEach()) < b.spending.Evaluations
}

// searchLimit is the most evaluations that one lane's search may take.
func (b *Block) searchLimit() int {
	if b.spending == nil {
		return math.MaxInt
	}
	return b.spending.Search / b.lanesEach()
}

// move makes the sampler's move under a budget.
func (s *spending) move(b *Block, sampler Sampler) {
	if s.refused = 0; !s.Paced || b.Evaluations(0) >= s.BurnIn {
		sampler.Move(b)
		return
	}
	if b.Iteration == 1 {
		s.beforeSteps = b.Evaluations(0)
	}
	sampler.Move(b)
	spent := b.Evaluations(0)
	perStep := max(float64(spent-s.beforeSteps)/float64(b.Iteration), 1)
	b.BurnIn = b.Iteration + int(math.Ceil(float64(max(s.BurnIn-spent, 0))/perStep))
}

// Retire notes where the chains of the i-th replicate stand at the end of its budget.
// Its lanes go on stepping with the others', to no purpose.
func (b *Block) Retire(i int) {
	for lane, end := b.LanesOf(i); lane < end; lane++ {
		for j, c := range b.Chains {
			b.spending.resting[j].SetColumn(lane, c.Record.Column(nil, lane))
		}
	}
}

// Recall puts the chains of the first so many replicates back where they retired.
func (b *Block) Recall(replicates int) {
	for j, c := range b.Chains {
		for lane := range replicates * b.lanesEach() {
			c.Record.SetColumn(lane, b.spending.resting[j].Column(nil, lane))
		}
	}
}

func (s *spending) code(c *state.Coder, b *Block) {
	if c.Ints(&s.beforeSteps, &b.BurnIn); c.Restoring() {
		s.safe = 0
	}
	for _, resting := range s.resting {
		c.Values(resting)
	}
}
