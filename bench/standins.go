package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// With one of these as its first argument, this program stands in for a user's:
// a runner with a Go function of its own, a program model, or a sampler.
const asRunner, asProgram, asSampler = "as-runner", "as-program", "as-sampler"

// self is the path of this program. Without it, the shapes that need it fail to start.
var self, _ = os.Executable()

func standIn() {
	switch {
	case len(os.Args) < 2:
	case os.Args[1] == asRunner:
		os.Args = os.Args[1:]
		cli.Main()
	case os.Args[1] == asSampler:
		if err := standInSampler(); err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	case os.Args[1] == asProgram:
		in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
		for points := [][]float64(nil); in.Decode(&points) == nil; {
			values := make([]float64, len(points))
			for i, x := range points {
				values[i] = standardNormal(x)
			}
			if out.Encode(values) != nil {
				break
			}
		}
		os.Exit(0)
	}
}

func standardNormal(x []float64) (logDensity float64) {
	for _, coordinate := range x {
		logDensity -= coordinate * coordinate / 2
	}
	return logDensity
}

const function = "function"

func init() {
	forward.Register(function, "A standard normal, as a user would write it in Go.", func() forward.Model { return &functionModel{} })
}

type functionModel struct {
	Dimension int `json:"dimension"`
}

func (m *functionModel) Target() (forward.Target, error) {
	f := forward.Func{LogDensity: standardNormal, Gradient: func(dst, x []float64) { lanes.Affine(dst, x, -1, 0) }}
	for i := range m.Dimension {
		f.Parameters.Add(fmt.Sprint("x", i+1))
	}
	return f.Target()
}

const serverDimension = 5

// umbridgeServer serves a standard normal. Its time is not the runner's, and is not counted.
func umbridgeServer() http.Handler {
	mux := http.NewServeMux()
	for path, reply := range map[string]string{
		"/Info":        `{"protocolVersion": 1.0, "models": ["normal"]}`,
		"/ModelInfo":   `{"support": {"Evaluate": true}}`,
		"/InputSizes":  fmt.Sprintf(`{"inputSizes": [%d]}`, serverDimension),
		"/OutputSizes": `{"outputSizes": [1]}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })
	}
	mux.HandleFunc("/Evaluate", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input [1][]float64 }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"output": [[%v]]}`, standardNormal(request.Input[0]))
	})
	return mux
}
