package gate

// variable leaves what all the metrics of one variable have in common.
func (k Key) variable() Key { return Key{Target: k.Target, Case: k.Case, Variable: k.Variable} }

// label gives the findings the labels of their variables. Keys hold none, since
// a baseline may have been stored without them.
func (r *Report) label(baseline, candidate []Series) {
	labels := map[Key]string{}
	for before, now := range join(baseline, candidate, func(s Series) Key { return s.Key }) {
		switch {
		case now == nil:
			labels[before.variable()] = before.Label
		case before != nil && before.Label != "" && now.Label != "" && before.Label != now.Label:
			labels[now.variable()] = now.Label + ", was " + before.Label
		default:
			labels[now.variable()] = now.Label
		}
	}
	for _, findings := range [][]Finding{r.Cells, r.Health} {
		for i, f := range findings {
			findings[i].Label = labels[f.variable()]
		}
	}
}
