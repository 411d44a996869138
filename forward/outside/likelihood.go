package outside

import (
	"errors"
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Likelihood is the settings that make a density of a forward model G: data ~ N(G(x), diag noise²).
type Likelihood struct {
	Data   Data             `json:"data,omitzero" help:"What was observed of the outputs: a list of numbers, or a CSV or Parquet file. Without it, the output is the log density."`
	Read   datafile.Options `json:"read,omitzero" help:"How to read the data file, where it can be read in two ways."`
	Column string           `json:"column,omitempty" help:"The column of the data file, if that has several."`
	Noise  setting.Vector   `json:"noise,omitzero" help:"The standard deviation of the errors in the data: one for all, or one for each."`
}

// Data is observations, given in place or in a file.
type Data struct {
	Values []float64    `json:"values,omitempty"`
	File   setting.File `json:"file,omitempty"`
}

// DecodeConfig implements config.Decoder.
func (d *Data) DecodeConfig(node config.Node, values config.Values) error {
	if err := node.Decode(&d.Values, values); err == nil || !node.IsScalar() {
		return err
	}
	d.Values = nil
	return node.Decode(&d.File, values)
}

// observations are data, with the standard deviation of each one's error.
type observations struct{ data, noise []float64 }

// observations returns nil if there are no data.
func (l Likelihood) observations() (*observations, error) {
	data, err := l.data()
	switch {
	case err != nil || data == nil && !l.Noise.Given():
		return nil, err
	case len(data) == 0:
		return nil, setting.Errorf("data", "a forward model needs observations; give them, or leave out `data` and `noise` for a log density")
	case !l.Noise.Given():
		return nil, setting.Errorf("data", "needs `noise`, the standard deviation of its errors; add it")
	}
	noise, err := l.Noise.Resolve(len(data))
	if err != nil {
		return nil, setting.At("noise", err)
	}
	if least := slices.Min(noise); least <= 0 {
		return nil, setting.Errorf("noise", "has %g, but a standard deviation must be above 0", least)
	}
	return &observations{data, noise}, nil
}

func (l Likelihood) data() ([]float64, error) {
	if l.Data.File == "" {
		if l.Column != "" {
			return nil, setting.Errorf("column", "names a column, but `data` is no file; give one, or leave this out")
		}
		return l.Data.Values, nil
	}
	table, err := datafile.Read(string(l.Data.File), l.Read)
	if err != nil {
		return nil, setting.At("data", err)
	}
	name := l.Column
	if name == "" {
		if len(table.Columns) != 1 {
			return nil, setting.At("data", errors.New("has several columns; name the one with the observations in `column`"))
		}
		name = table.Columns[0].Name
	}
	column, err := table.Column(name)
	if err != nil {
		return nil, setting.At("column", err)
	}
	numbers, err := column.Numbers()
	return numbers, setting.At("data", err)
}
