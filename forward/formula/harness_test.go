package formula

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/lanes"
)

var testCase = config.Values{{Name: "scale", Value: expression.Number(5)}, {Name: "prior", Value: expression.Text("wide")}}

// read builds a model as a task does: from YAML, through JSON. Its data file is d.csv in folder.
func read(folder, text string) (forward.Target, error) {
	node, err := config.Parse(config.Source{Name: "m.yaml", Folder: folder + "/", Text: text})
	if err != nil {
		return nil, err
	}
	var decoded, model Model
	if err := node.Decode(&decoded, testCase); err != nil {
		return nil, err
	}
	spec, err := json.Marshal(decoded)
	if err == nil {
		err = json.Unmarshal(spec, &model)
	}
	if err != nil {
		panic(err)
	}
	target, err := model.Target()
	return target, node.Locate(err)
}

func withData(t testing.TB, csv string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "d.csv"), []byte(csv), 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}

func build(t testing.TB, csv, text string) forward.Target {
	t.Helper()
	if csv != "" {
		text += "\ndata: d.csv"
	}
	target, err := read(withData(t, csv), text)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func open(t testing.TB, target forward.Target, first, width int) *density {
	t.Helper()
	d, err := target.Open(lanes.Replicates{Seed: 1, First: first, Count: width})
	if err != nil {
		t.Fatal(err)
	}
	return d.(*density)
}

func evaluate(d forward.Density, point ...float64) float64 {
	dst := lanes.NewVec(1, 0)
	if err := d.Evaluate(dst, lanes.Repeat(point, 1)); err != nil {
		panic(err)
	}
	return dst[0]
}

func near(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*(1+math.Abs(want)) && !math.IsInf(want, 0)
}

// table returns random rows, and the same as a file with the given header.
func table(header string, rows int, draw func(r *rand.Rand, row int) []float64) (data [][]float64, csv string) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString(header)
	for row := range rows {
		data = append(data, draw(random, row))
		separator := "\n"
		for _, x := range data[row] {
			fmt.Fprintf(&text, "%s%.17e", separator, x)
			separator = ","
		}
	}
	return data, text.String()
}

func logNormal(x, mu, sigma float64) float64 {
	return -(x-mu)*(x-mu)/(2*sigma*sigma) - math.Log(sigma*math.Sqrt(2*math.Pi))
}
