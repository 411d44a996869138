package lorenz

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// slowKey fits the keys of x1, X_1 and x[1].
var slowKey = regexp.MustCompile(`^x_?(\d{1,9})_?$`)

// timeSlack is how far a time may lie from its place, as a share of the time
// between samples. It allows for times that were saved with few digits.
const timeSlack = 0.25

// readTrajectory reads a ring of so many sites, which must be sampled as the simulation is.
func readTrajectory(file setting.File, options datafile.Options, sites int, every float64) (Trajectory, error) {
	table, err := datafile.Read(string(file), options)
	if err != nil {
		return nil, err
	}
	columns, err := slowColumns(table, sites)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if table.Rows() < 2 {
		return nil, fmt.Errorf("%s has only a start; give a row for each sample after it", file)
	}
	t := NewTrajectory(table.Rows(), sites)
	for k, c := range columns {
		values, err := c.Numbers()
		if err != nil {
			return nil, err
		}
		for row, x := range values {
			if t[row][k] = x; math.Abs(x) >= blownUp {
				return nil, c.Errorf(row, "%g is beyond any state of the model; if it marks a gap, cut the file there", x)
			}
		}
	}
	return t, checkTimes(table, every)
}

// slowColumns finds the columns of the sites, which are numbered from 1 or from 0.
func slowColumns(table *datafile.Table, sites int) ([]*datafile.Column, error) {
	numbered, lowest := map[int]*datafile.Column{}, 1
	for _, c := range table.Columns {
		if match := slowKey.FindStringSubmatch(datafile.Key(c.Name)); match != nil {
			k, _ := strconv.Atoi(match[1])
			if other := numbered[k]; other != nil {
				return nil, fmt.Errorf("the columns %q and %q name the same variable; remove one", other.Name, c.Name)
			}
			numbered[k], lowest = c, min(lowest, k)
		}
	}
	if len(numbered) != sites {
		return nil, fmt.Errorf("%d columns are named like x1, but the simulation has k = %d; head the columns x1 to x%[2]d, or change k", len(numbered), sites)
	}
	columns := make([]*datafile.Column, sites)
	for k := range columns {
		columns[k] = numbered[lowest+k]
	}
	if k := slices.Index(columns, nil); k >= 0 {
		return nil, fmt.Errorf("there is no column x%d; number the columns without a gap", lowest+k)
	}
	return columns, nil
}

// checkTimes holds the times, if the file has any, to the simulation's spacing.
func checkTimes(table *datafile.Table, every float64) error {
	c, err := table.Column("time")
	if errors.Is(err, datafile.ErrNoColumn) {
		c, err = table.Column("t")
	}
	if errors.Is(err, datafile.ErrNoColumn) {
		return nil
	} else if err != nil {
		return err
	}
	times, err := c.Numbers()
	for row, time := range times {
		if due := math.FMA(float64(row), every, times[0]); math.Abs(time-due) > timeSlack*every {
			return c.Errorf(row, "the time is %g where %.6g is due; give one trajectory, in order and without gaps, with the simulation's sample_every (%g) between rows", time, due, every)
		}
	}
	return err
}
