package metrics

import "fmt"

func init() {
	for name, permille := range map[string]float64{"q025": 25, "q05": 50, "q25": 250, "median": 500, "q75": 750, "q95": 950, "q975": 975} {
		Register(name, Metric{
			Help:        fmt.Sprintf("The %g%% quantile of the kept states.", permille/10),
			Better:      Unmoved,
			PerVariable: true,
			FromDraws:   func(d *Draws) float64 { return d.Quantile(permille / 1000) },
		})
	}
}

// interval is the central 95% interval of the states.
func (d *Draws) interval() (low, high float64) { return d.Quantile(0.025), d.Quantile(0.975) }
