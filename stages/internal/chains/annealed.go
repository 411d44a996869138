package chains

import (
	"github.com/roadrunner/roadrunner/samplers"
)

// Annealing says how the replicates of an anneal stage run.
type Annealing struct {
	samplers.Annealing
	// Readings lists the iterations at which the energy is noted, in order.
	Readings []int `json:"readings"`
}

// Algorithm returns what moves the chains.
func (s Settings) Algorithm() samplers.Algorithm {
	if s.Anneal != nil {
		return &s.Anneal.Annealing
	}
	return s.Sampler.Settings
}

// Annealed is what is stored of a replicate of an anneal stage, beside its snapshots.
type Annealed struct {
	samplers.Ending
	// Readings has an entry for each iteration that the settings list.
	Readings []samplers.Reading
}

func (a *Annealed) code(c *coder) {
	c.number(&a.LogDensity)
	c.number(&a.Unit)
	c.number(&a.LogWeight)
	c.numbers(&a.Widths)
	c.flag(&a.Singular)
	c.flag(&a.Trapped)
	codeList(c, &a.OnBound, func(row *int, c *coder) { c.count(row) })
	codeList(c, &a.Readings, func(r *samplers.Reading, c *coder) {
		c.number(&r.Beta)
		c.number(&r.Energy)
		c.number(&r.Best)
	})
}

// An annealLog follows the annealer of a block.
type annealLog struct {
	*samplers.Annealer
	due      []int
	readings [][]samplers.Reading
}

// newAnnealLog returns nil unless the block is annealed.
func newAnnealLog(b *block) *annealLog {
	annealer, ok := b.sampler.(*samplers.Annealer)
	if !ok {
		return nil
	}
	return &annealLog{annealer, b.worker.Anneal.Readings, make([][]samplers.Reading, b.Width)}
}

func (l *annealLog) watch(b *block) error {
	if len(l.due) == 0 || l.due[0] != b.Iteration {
		return nil
	}
	l.due = l.due[1:]
	for lane := range l.readings {
		l.readings[lane] = append(l.readings[lane], l.Reading(lane))
	}
	return nil
}

func (l *annealLog) outcome(lane int) Annealed { return Annealed{l.Ending(lane), l.readings[lane]} }
