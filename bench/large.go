package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

func init() {
	register("large", "A fit of 10,000 centred effects to 100,000 counts, beside a tenth of it", func(b *bench) error {
		var runs []process
		for _, sites := range []int{1000, 10_000} {
			name := fmt.Sprint("sites", sites)
			if err := b.writeSites(name, sites); err != nil {
				return err
			}
			runs = append(runs, b.runner(fmt.Sprint(sites, " sites"), name+".yaml"))
		}
		used, err := b.measure(runs...)
		if err == nil {
			atMost("megabytes", used[1].memory, 1000)
		}
		return err
	})
}

// writeSites saves an experiment with ten counts at each site.
func (b *bench) writeSites(name string, sites int) error {
	source := rand.NewPCG(1, 1)
	random, rows := rand.New(source), new(strings.Builder)
	fmt.Fprintln(rows, "site,x,y")
	for site := range sites {
		level := 0.7 * random.NormFloat64()
		for range 10 {
			x := random.NormFloat64()
			fmt.Fprintf(rows, "%d,%.4f,%g\n", site+1, x, distuv.Poisson{Lambda: math.Exp(level + 0.4*x), Src: source}.Rand())
		}
	}
	if err := b.write(name+".csv", rows.String()); err != nil {
		return err
	}
	return b.write(name+".yaml", `stages:
  targets:
    model:
      kind: formula
      data: `+name+`.csv
      parameters: {a: {}, b: {}, tau: {lower: 0}, level: {size: levels(site)}}
      density: ["a ~ normal(0, 5)", "b ~ normal(0, 2.5)", "tau ~ normal(0, 1)", "level ~ normal(a, tau)", "y ~ poisson_log(level[site] + b * x)"]
  sample: {from: targets}`)
}
