package outside

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// TestMain lets the test binary stand in for a user's program.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "act" {
		act(os.Args[2])
		return
	}
	m.Run()
}

// act answers each point with its first coordinate, unless the role says otherwise.
func act(role string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var b batch
		if json.Unmarshal(lines.Bytes(), &b.Points) != nil && json.Unmarshal(lines.Bytes(), &b) != nil {
			panic("not JSON: " + lines.Text())
		}
		fmt.Fprintln(os.Stderr, "my last words")
		var answers []string
		for i, point := range b.Points {
			switch role {
			case "first":
				answers = append(answers, fmt.Sprint(point[0]))
			case "powers":
				answers = append(answers, fmt.Sprintf("[%v, %v, %v]", point[0], point[0]*point[0], point[len(point)-1]))
			case "bowl":
				answers = append(answers, fmt.Sprintf("[%v, %v, %v, %v]", -point[0]*point[1]*point[1]-point[2], -point[1]*point[1], -2*point[0]*point[1], -1))
			case "count":
				answers = append(answers, fmt.Sprint(len(b.Points)))
			case "seed":
				answers = append(answers, fmt.Sprint(b.Seeds[i]))
			case "pid":
				answers = append(answers, fmt.Sprint(os.Getpid()))
			case "say":
				answers = append(answers, os.Args[3]+os.Getenv("MORE"))
			default:
				misbehave(role)
			}
		}
		fmt.Printf("[%s]\r\n", strings.Join(answers, ", "))
	}
}

// misbehave first starts a child that ignores SIGTERM and holds the pipes, and the FIFO "alive", open.
func misbehave(role string) {
	alive, err := os.OpenFile("alive", os.O_WRONLY, 0)
	child := exec.Command("sleep", "60")
	child.Stdout, child.Stderr, child.ExtraFiles = os.Stdout, os.Stderr, []*os.File{alive}
	signal.Ignore(syscall.SIGTERM)
	if err != nil || child.Start() != nil {
		panic("no child")
	}
	signal.Reset(syscall.SIGTERM)
	switch role {
	case "crash":
		os.Exit(3)
	case "garble":
		fmt.Println("loading the mesh")
	case "flood":
		fmt.Print(strings.Repeat("1,", maxReply))
	}
	time.Sleep(time.Minute)
}

// build reads a model as a task gets it: from YAML in the folder, in the case s=2.5, and through JSON.
func build(t *testing.T, folder, text string) (forward.Target, error) {
	t.Helper()
	t.Cleanup(process.Release)
	self, err := os.Executable()
	must(t, err)
	node, err := config.Parse(config.Source{Name: "model.yaml", Folder: folder + "/", Text: strings.ReplaceAll(text, "SELF", self+", act")})
	must(t, err)
	var read, sent setting.Choice[forward.Model]
	if err := node.Decode(&read, config.Values{{Name: "s", Value: expression.Number(2.5)}}); err != nil {
		return nil, err
	}
	spec, err := json.Marshal(read)
	must(t, errors.Join(err, json.Unmarshal(spec, &sent)))
	if strings.Contains(string(spec), password) {
		t.Errorf("the task holds the password: %s", spec)
	}
	target, err := sent.Settings.Target()
	return target, node.Locate(err)
}

// A host lends so many jobs, and keeps its journal in memory.
type host struct {
	forward.Alone
	ctx      context.Context
	idle     chan bool
	answers  sync.Map
	recorded atomic.Int32
}

func newHost(ctx context.Context, idle int) *host {
	h := &host{ctx: ctx, idle: make(chan bool, idle)}
	for range idle {
		h.idle <- true
	}
	return h
}

func (h *host) Context() context.Context { return h.ctx }

func (h *host) Borrow() (giveBack func(), ok bool) {
	select {
	case <-h.idle:
		return func() { h.idle <- true }, true
	default:
		return nil, false
	}
}

func (h *host) Record(question, answer []byte) error {
	h.answers.Store(string(question), answer)
	h.recorded.Add(1)
	return nil
}

func (h *host) Recall(question []byte) []byte {
	answer, _ := h.answers.Load(string(question))
	known, _ := answer.([]byte)
	return known
}

// evaluate opens a block with a lane for each point.
func evaluate(target forward.Target, points ...[]float64) (lanes.Vec, error) {
	opened, err := forward.Open(target, lanes.Replicates{Count: len(points)})
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	dst, x := lanes.NewVec(len(points), 7), lanes.NewMat(len(points[0]), len(points))
	for lane, point := range points {
		x.SetColumn(lane, point)
	}
	return dst, opened.Density().Evaluate(dst, x)
}

// densities builds a model and evaluates it.
func densities(t *testing.T, text string, points ...[]float64) (lanes.Vec, error) {
	t.Helper()
	target, err := build(t, t.TempDir(), text)
	if err != nil {
		return nil, err
	}
	return evaluate(target, points...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), password) {
			t.Errorf("the error is %v; want one with %q, and no password", err, part)
		}
	}
}

func wantValues(t *testing.T, got []float64, err error, want string) {
	t.Helper()
	if spelt := fmt.Sprintf("%.10g", got); err != nil || spelt != want {
		t.Errorf("got %s, %v; want %s", spelt, err, want)
	}
}
