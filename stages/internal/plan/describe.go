package plan

// A Description tells what one stage will do.
type Description struct {
	Name, Kind string
	From       []string
	// Cases counts the targets, and Cells their combinations with samplers.
	Cases, Cells int
	// Replicates and Steps are summed over the cells whose chains the stage runs.
	Replicates int
	Steps      float64
	// Evaluations estimates those of outside models, and Spread is the most jobs that one task can use.
	Evaluations float64
	Spread      int
	Tables      []string
}

// Stages describes the stages, each after its inputs.
func (p *Plan) Stages() []Description {
	descriptions := make([]Description, len(p.stages))
	for i, s := range p.stages {
		descriptions[i] = s.describe()
	}
	return descriptions
}

func (s *Stage) describe() Description {
	d := Description{Name: s.Name, Kind: s.kind.Kind, Cells: len(s.cells), From: s.from()}
	for _, t := range s.tables {
		d.Tables = append(d.Tables, t.Name)
	}
	for _, w := range s.work {
		d.Replicates, d.Steps = d.Replicates+w.Replicates, d.Steps+w.Steps
		d.Evaluations, d.Spread = d.Evaluations+w.Evaluations, max(d.Spread, w.Spread)
	}
	cases := map[*Case]bool{}
	for _, c := range s.cells {
		cases[c.CellKey().Case] = true
	}
	d.Cases = len(cases)
	return d
}
