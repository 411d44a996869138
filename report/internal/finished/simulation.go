package finished

import (
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// Simulations returns the cases of a simulate stage.
func Simulations(run *results.Folder, stage string) (cases []results.Simulation, err error) {
	err = run.Experiment.Stage(stage).Decode(&cases)
	return cases, err
}

// A Track holds the first rows of one replicate's trajectory, by column.
type Track map[string][]float64

// Numbered returns the names x1, x2, ... for the letter x.
func Numbered(letter string, n int) []string {
	names := make([]string, n)
	for k := range names {
		names[k] = letter + strconv.Itoa(k+1)
	}
	return names
}

// ReadTracks reads the time and the named columns of the first replicates of a table's first case.
func ReadTracks(run *results.Folder, name string, columns []string, replicates, rows int) ([]Track, error) {
	columns = append(slices.Clip(columns), string(column.Time))
	var tracks []Track
	for batch, err := range run.Batches(name, append([]string{string(column.Replicate)}, columns...)...) {
		if err != nil {
			return nil, err
		}
		values := make([][]float64, len(columns))
		for i, c := range columns {
			values[i] = table.Float(c).Of(batch)
		}
		for row, time := range column.Time.Of(batch) {
			// Every replicate begins at time 0, and every case with replicate 0.
			if time == 0 && (len(tracks) == replicates || len(tracks) > 0 && column.Replicate.Of(batch)[row] == 0) {
				return tracks, nil
			} else if time == 0 {
				tracks = append(tracks, Track{})
			}
			if track := tracks[len(tracks)-1]; len(track[string(column.Time)]) < rows {
				for i, c := range columns {
					track[c] = append(track[c], values[i][row])
				}
			}
		}
	}
	return tracks, nil
}

// LeastSquares returns the coefficients of a simulation's fitted closure of each degree.
func LeastSquares(run *results.Folder, simulation Target) (map[int][]float64, error) {
	closures := map[int][]float64{}
	if !run.Has(simulation.Stage, results.Closure) {
		return closures, nil
	}
	batch, err := run.Read(results.TableName(simulation.Stage, results.Closure))
	degrees, values := column.Degree.Of(batch), column.Value.Of(batch)
	for row, cell := range Cells(batch) {
		if degree := int(degrees[row]); cell.Target == simulation {
			closures[degree] = append(closures[degree], values[row])
		}
	}
	return closures, err
}

// A Calibration is a target that was set against a simulation.
type Calibration struct {
	results.Calibration
	// Simulated names the case of the simulate stage.
	Simulated Target
}

// Calibrations returns those of the run's targets that come from a simulate stage.
func Calibrations(run *results.Folder) (map[Target]Calibration, error) {
	all := map[Target]Calibration{}
	for _, stage := range run.Experiment.Stages {
		if stage.Kind != results.Targets || len(stage.From) == 0 {
			continue
		}
		simulations, err := Simulations(run, stage.From[0])
		if err != nil {
			return nil, err
		}
		labels := map[string]string{}
		for _, s := range simulations {
			labels[s.Address] = s.Case
		}
		var cases []results.Calibration
		if err := stage.Decode(&cases); err != nil {
			return nil, err
		}
		for _, c := range cases {
			all[Target{stage.Name, c.Case}] = Calibration{c, Target{stage.From[0], labels[c.Reference.Address]}}
		}
	}
	return all, nil
}
