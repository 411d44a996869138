package finished

import (
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Check is one observation, beside what the fitted model draws in its place.
type Check struct {
	// Line is that of the model's density, and Variable is what it observes.
	Line     int64
	Variable string
	Observed float64
	// X is what to plot it against, and XName is "" if there is nothing.
	XName string
	X     float64
	// Curve names the trajectory that it lies on, if X is an ODE's time.
	Curve                        string
	Q025, Q25, Median, Q75, Q975 float64
	// Replicas has its value in each of some whole drawn data sets.
	Replicas []float64
}

// Checks reads one target's rows of a fit's table of checks.
func Checks(run *results.Folder, t results.Table, target Target) (checks []Check, err error) {
	for b, err := range run.Batches(t.Name) {
		if err != nil {
			return nil, err
		}
		line, variable, observed := column.Line.Of(b), column.Variable.Of(b), column.Observed.Of(b)
		xName, x, curve := column.XName.Of(b), column.X.Of(b), column.Curve.Of(b)
		q025, q25, median, q75, q975 := column.Q025.Of(b), column.Q25.Of(b), column.Median.Of(b), column.Q75.Of(b), column.Q975.Of(b)
		var replicas [][]float64
		for _, f := range t.Columns {
			if strings.HasPrefix(f.Name, column.ReplicaPrefix) {
				replicas = append(replicas, table.Float(f.Name).Of(b))
			}
		}
		for i, cell := range Cells(b) {
			if cell.Target != target {
				continue
			}
			c := Check{line[i], variable[i], observed[i], xName[i], x[i], curve[i], q025[i], q25[i], median[i], q75[i], q975[i], nil}
			for _, replica := range replicas {
				c.Replicas = append(c.Replicas, replica[i])
			}
			checks = append(checks, c)
		}
	}
	return checks, nil
}
