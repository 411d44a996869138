package stages

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
)

// simulationsOf returns the cases of the simulate stage that a targets stage comes from, if any.
func simulationsOf(s *stage) ([]*simulation, error) {
	from := s.node.Get("from")
	if len(s.inputs) == 0 {
		return nil, nil
	} else if len(s.inputs) > 1 {
		return nil, from.Errorf("a targets stage takes one simulate stage; give that one cases, or give each its own targets stage")
	}
	simulations, err := gather[*simulation](s, "a simulate stage")
	if err == nil && slices.ContainsFunc(simulations, func(sim *simulation) bool { return sim.Perturbation > 0 }) {
		err = from.Errorf("the windows of %q all start alike, so they are no sample of the model's climate; calibrate against a stage with no perturbation", s.inputs[0].name)
	}
	return simulations, err
}

// targetsOf returns a target, not yet built, for each of the stage's own cases within each case of its input.
func targetsOf(s *stage) ([]*target, error) {
	simulations, err := simulationsOf(s)
	if err != nil {
		return nil, err
	}
	if simulations == nil {
		return casesWithin(s, &target{}, nil)
	}
	var targets []*target
	for _, sim := range simulations {
		within, err := casesWithin(s, sim.target, sim)
		if err != nil {
			return nil, err
		}
		if targets = append(targets, within...); len(targets) > maxCases {
			return nil, s.nameNode.Errorf("with those of %q, the stage has more than %d cases; give fewer", sim.target.stage, maxCases)
		}
	}
	return targets, nil
}

func casesWithin(s *stage, outer *target, sim *simulation) (targets []*target, err error) {
	list, err := readCases(s.node, outer.values, outer.columns)
	if err != nil {
		return nil, config.InCase(err, outer.values)
	}
	for _, values := range list.cases {
		targets = append(targets, &target{stage: s.name, values: values, columns: list.columns, nature: sim})
	}
	return targets, nil
}
