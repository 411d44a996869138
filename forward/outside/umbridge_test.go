package outside

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const password = "hunter2"

// serve starts a server whose model takes vectors of 1 and 2 numbers, and returns
// the settings that reach it. The replies replace its own, by endpoint.
func serve(t *testing.T, replies map[string]string, inspect func(r *http.Request, body string)) string {
	usual := map[string]string{
		"GET /Info":         `{"protocolVersion": 1.0, "models": ["posterior"]}`,
		"POST /ModelInfo":   `{"support": {"Evaluate": true, "Gradient": false}}`,
		"POST /InputSizes":  `{"inputSizes": [1, 2]}`,
		"POST /OutputSizes": `{"outputSizes": [1]}`,
		"POST /Evaluate":    `{"output": [[-1.5]] }`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if inspect != nil && r.URL.Path == "/Evaluate" {
			inspect(r, string(body))
		}
		answer, replaced := replies[r.URL.Path[1:]]
		if !replaced {
			answer = usual[r.Method+" "+r.URL.Path]
		}
		var status int
		if _, err := fmt.Sscan(answer, &status); err == nil {
			w.Header().Set("Location", "/Info")
			w.WriteHeader(status)
			answer = answer[3:]
		}
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("kind: umbridge\nurl: http://me:%s@%s/\nparameters: {a: {}, b: {size: 2}}\n", password, server.Listener.Addr())
}

var point = []float64{1, 2, 0.1}

func TestRequestFollowsTheProtocol(t *testing.T) {
	var bodies, logins []string
	model := serve(t, nil, func(r *http.Request, body string) {
		bodies, logins = append(bodies, body), append(logins, r.Header.Get("Authorization"))
	})
	got, err := densities(t, model+"config: {level: 2*s, dt: 1.0, mesh: {fine: true, ids: [s, 's', coarse, ~]}}", point, []float64{math.NaN(), 0, 0})
	wantValues(t, got, err, "[-1.5 -Inf]")
	want := `{"name":"posterior","input":[[1.0],[2.0,0.1]],"config":{"dt":1.0,"level":5,"mesh":{"fine":true,"ids":[2.5,"s","coarse",null]}}}`
	if len(bodies) != 1 || bodies[0] != want || logins[0] != "Basic bWU6aHVudGVyMg==" {
		t.Fatalf("sent %q as %q; want %s", bodies, logins, want)
	}

	t.Setenv("TOKEN", password)
	_, err = densities(t, model+"noisy: true\ncredentials: TOKEN", point, point)
	must(t, err)
	var sent [2]struct{ Config struct{ Seed int } }
	for i := range sent {
		must(t, json.Unmarshal([]byte(bodies[1+i]), &sent[i]))
	}
	if sent[0] == sent[1] || logins[1] != "Bearer "+password {
		t.Errorf("sent %q as %q; want a seed for each point, and the token", bodies[1:], logins[1:])
	}
}

func TestServersSpellRejections(t *testing.T) {
	for text, want := range map[string]string{"-inf": "[-Inf]", "nan": "[NaN]", "null": "[-Inf]", "-Infinity": "[-Inf]", "-1e-05": "[-1e-05]"} {
		got, err := densities(t, serve(t, map[string]string{"Evaluate": `{"output": [[` + text + `]], "info": "nan"}`}, nil), point)
		wantValues(t, got, err, want)
	}
}

func TestForwardModelHasGaussianNoise(t *testing.T) {
	model := serve(t, map[string]string{"OutputSizes": `{"outputSizes": [1, 2]}`, "Evaluate": `{"output": [[4], [5, 6]]}`}, nil)
	file := filepath.Join(t.TempDir(), "seen.csv")
	must(t, os.WriteFile(file, []byte("Gauge readings\r\nsite;Water Level\r\nA;4,5\r\nB;8\r\n"), 0o666))
	for settings, want := range map[string]float64{
		"data: [3, 4.5, 8]\nnoise: [1, 2, 0.5]":                        normal(3, 4, 1) + normal(4.5, 5, 2) + normal(8, 6, 0.5),
		"data: " + file + "\ncolumn: water level\nnoise: s\noutput: 2": normal(4.5, 5, 2.5) + normal(8, 6, 2.5),
		"data: 3\nnoise: 2\noutput: 1\nprior: a ~ normal(0, 3)":        normal(3, 4, 2) + normal(1, 0, 3),
		"output: 1": 4,
	} {
		got, err := densities(t, model+settings, point)
		wantValues(t, got, err, fmt.Sprintf("[%.10g]", want))
	}
}

func TestServerFaults(t *testing.T) {
	for _, c := range []struct{ endpoint, answer, settings, want string }{
		{"Info", `{"protocolVersion": 0.9}`, "", "version 0.9"},
		{"Info", `{"protocolVersion": 1, "models": ["a", "b"]}`, "", "choose one with `name`"},
		{"Info", `<html>`, "", "not a UM-Bridge reply"},
		{"Info", `401`, "", "check the credentials"},
		{"", "", "name: postrior", `did you mean "posterior"`},
		{"ModelInfo", `{"support": {"Evaluate": false}}`, "", "cannot evaluate"},
		{"InputSizes", `{"inputSizes": [5]}`, "", "theta: {size: 5}"},
		{"InputSizes", `{"inputSizes": [-1, 4]}`, "", "below 0"},
		{"OutputSizes", `{"outputSizes": [2]}`, "", "a log density is one number"},
		{"", "", "output: 2", "`output` cannot be 2"},
		{"", "", "data: [1, 2]\nnoise: 1", "`data` has 2 numbers"},
		{"", "", "data: [1]", "needs `noise`"},
		{"", "", "data: [1]\nnoise: 0", "above 0"},
		{"", "", "noise: 1", "needs observations"},
		{"", "", "noisy: true\nconfig: {seed: 1}", "is set for each point"},
		{"", "", "credentials: NOT_SET", "names no environment variable"},
		{"Evaluate", `400{"error": {"type": "InvalidInput", "message": "too cold"}}`, "", "InvalidInput: too cold\nit was sent: [[1] [2 0.1]]"},
		{"Evaluate", `500 Internal Server Error`, "", "status 500"},
		{"Evaluate", `307`, "", "status 307"},
		{"Evaluate", `{"output": [[1, 2]]}`, "", "does not have the sizes"},
		{"Evaluate", `{"output": [[true]]}`, "", "not a UM-Bridge reply"},
		{"Evaluate", strings.Repeat(" ", 2*maxReply), "", "with more than"},
	} {
		_, err := densities(t, serve(t, map[string]string{c.endpoint: c.answer}, nil)+c.settings, point)
		wantError(t, err, c.want)
	}
}

func TestSilentServerTimesOut(t *testing.T) {
	model := serve(t, nil, func(r *http.Request, _ string) { <-r.Context().Done() })
	_, err := densities(t, model+"timeout: 0.2", point)
	wantError(t, err, "gave no answer in 0.2 s")
}

// A transport stands for a server inside the test, where time is simulated.
type transport func(*http.Request) error

func (serve transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := serve(r); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

func TestTheWaitForOtherRequestsIsNotTimed(t *testing.T) {
	defer func() { client.Transport = nil }()
	for _, c := range []struct {
		name             string
		workers, overdue int
		slowest          time.Duration
	}{
		{"in turn", 1, 0, 400 * time.Millisecond},
		{"stuck", 1, 8, time.Hour},
		{"one request stuck", 8, 1, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			model, turns := &Served{URL: URL("http://model.invalid/" + c.name)}, make(chan bool, c.workers)
			defer queues.Delete(model.URL)
			var first atomic.Bool
			client.Transport = transport(func(r *http.Request) error {
				select {
				case turns <- true:
				case <-r.Context().Done():
					return r.Context().Err()
				}
				takes := 400 * time.Millisecond
				if !first.Swap(true) {
					takes = c.slowest
				}
				select {
				case <-time.After(takes):
					<-turns
				case <-r.Context().Done():
				}
				return r.Context().Err()
			})
			server, err := model.server()
			must(t, err)
			var jobs sync.WaitGroup
			var late atomic.Int32
			start := time.Now()
			for range 8 {
				jobs.Go(func() {
					for range 100 {
						if _, err := (&session{Served: model, Remote: &Remote{Timeout: 2}, server: server}).call(t.Context(), "Evaluate", &request{}); err != nil {
							if late.Add(1); time.Since(start) > 18*time.Second {
								t.Errorf("%s: %v only after %v", c.name, err, time.Since(start))
							}
							return
						}
					}
				})
			}
			if jobs.Wait(); int(late.Load()) != c.overdue {
				t.Errorf("%s: %d jobs failed, not %d", c.name, late.Load(), c.overdue)
			}
		})
	}
}

func TestWholeCoordinatesAreSentAsFloats(t *testing.T) {
	sent, err := json.Marshal(batch{Points: []coordinates{{1, -0.25, 1e21, 100, math.Copysign(0, -1)}}, Seeds: []int32{7}})
	if want := `{"points":[[1.0,-0.25,1e+21,100.0,-0.0]],"seeds":[7]}`; err != nil || string(sent) != want {
		t.Errorf("sent %s, %v; want %s", sent, err, want)
	}
}

func TestBadURLsAreNotRepeated(t *testing.T) {
	for _, url := range []string{"me:hunter2@model.invalid", "http://me:1/hunter2@model.invalid", "http://model.invalid?key=hunter2", "http://me:hunter2%@model.invalid"} {
		_, err := build(t, t.TempDir(), "kind: umbridge\nparameters: {a: {}}\nurl: "+url)
		wantError(t, err, "model.yaml:3:6: url ")
	}
}
