package formula

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Predictor is the settings of a vector under `outside`, which another process computes.
// Its traits are Seconds, Gradient, Noisy and Volatile.
type Predictor interface {
	forward.Reading
	forward.Described
	// Declared returns what the formula must know of the vector.
	Declared() Declaration
	// Prepare checks the settings, for a vector of so many entries. It does not call the process yet.
	Prepare(name string, size int) (Connector, error)
}

// A Declaration is the settings that all predictors have.
type Declaration struct {
	Input []Expression `json:"input" required:"true" min:"1" help:"The expressions whose numbers, end to end, are the point that is sent."`
	Size  int          `json:"size,omitempty" min:"1" max:"1000000" help:"The number of entries in an answer; by default, the rows of the longest line that uses it."`
}

// Declared implements [Predictor].
func (d Declaration) Declared() Declaration { return d }

// A Connector connects a block to a predictor. The purpose and the index address the streams of its seeds.
type Connector func(host forward.Host, replicates lanes.Replicates, purpose string, index int) Connection

// A Connection is one block's way to a predictor.
type Connection interface {
	io.Closer
	state.Value
	// Predict returns an answer for each lane whose point is not nil. Its error is a [*forward.Fault].
	Predict(points [][]float64) (answers [][]float64, err error)
	// Pullback returns, for each lane whose point is not nil, the gradient there of its answer times its
	// sensitivity. The predictor's traits must have Gradient set, and it must have been asked about the points.
	Pullback(points, sensitivities [][]float64) (adjoints [][]float64, err error)
}

// An outsideVector is a predictor as a script has read it.
type outsideVector struct {
	Predictor
	name  string
	index int
	input []ast.Node
	// size is 1 until it has been inferred, and connect nil until then.
	size    int
	connect Connector
}

// A prediction is an outside vector in a graph: another process fills output, given the inputs.
type prediction struct {
	*outsideVector
	inputs []*graph.Node
	output *graph.Node
}

// Traits implements [forward.Described].
func (m *Model) Traits() (traits forward.Traits) {
	for _, o := range m.Outside {
		own := o.Value.Settings.Traits()
		traits.Outside, traits.Volatile = true, traits.Volatile || own.Volatile
	}
	return traits
}

// CommandFiles implements [forward.Commanded].
func (m *Model) CommandFiles() (files []setting.File) {
	for _, o := range m.Outside {
		if commanded, ok := o.Value.Settings.(forward.Commanded); ok {
			files = append(files, commanded.CommandFiles()...)
		}
	}
	return files
}

func inOutside(name string, err error) error { return setting.At("outside", setting.At(name, err)) }

func (s *script) declareOutside() error {
	for index, o := range s.Outside {
		if o.Value.IsZero() {
			return inOutside(o.Name, errors.New("is empty; give its kind, program or umbridge, and its input"))
		}
		if err := s.declare(o.Name, "computed outside"); err != nil {
			return inOutside(o.Name, err)
		}
		declared := o.Value.Settings.Declared()
		v := &outsideVector{Predictor: o.Value.Settings, name: o.Name, index: index, size: max(declared.Size, 1)}
		for i, text := range declared.Input {
			parsed, err := s.parse(string(text), source{path: []string{"outside", o.Name, "input", strconv.Itoa(i + 1)}})
			if err != nil {
				return err
			}
			v.input = append(v.input, parsed)
		}
		s.outside = append(s.outside, v)
	}
	return nil
}

// outsideNamed returns nil if the name is something else.
func (s *script) outsideNamed(name string) *outsideVector {
	if i := slices.IndexFunc(s.outside, func(v *outsideVector) bool { return v.name == name }); i >= 0 {
		return s.outside[i]
	}
	return nil
}

// prepareOutside gives each outside vector its size, and checks its settings. A single
// number goes with every row, so compiling with one in its place tells the rows of the lines.
func (s *script) prepareOutside() error {
	unsized := slices.DeleteFunc(slices.Clone(s.outside), func(v *outsideVector) bool { return v.Declared().Size > 0 })
	for _, v := range unsized {
		if s.indexes(v.name) {
			return inOutside(v.name, errors.New("is indexed, so its length cannot be told from the lines; give its `size`"))
		}
	}
	if len(unsized) > 0 {
		trial, err := s.compile(window{})
		if err != nil {
			return err
		}
		for _, v := range unsized {
			for _, t := range trial.terms {
				if graph.Sources(t.total)[trial.inputs[v.name]] {
					v.size = max(v.size, t.rows)
				}
			}
		}
	}
	for _, v := range s.outside {
		var err error
		if v.connect, err = v.Prepare(v.name, v.size); err != nil {
			return inOutside(v.name, err)
		}
	}
	return nil
}

// indexes reports whether any expression picks entries of the name.
func (s *script) indexes(name string) bool {
	for node := range s.sources {
		member, isMember := node.(*ast.MemberNode)
		slice, isSlice := node.(*ast.SliceNode)
		if isMember && identifier(member.Node) == name || isSlice && identifier(slice.Node) == name {
			return true
		}
	}
	return false
}

// mostInputs bounds the numbers in a point that is sent.
const mostInputs = 1_000_000

func (c *compiler) inputsOf(v *outsideVector) (inputs []*graph.Node) {
	defer c.enter(frame{})()
	count := 0
	for _, node := range v.input {
		value := c.compile(node)
		c.finite(value)
		inputs = append(inputs, c.numbers(value))
		if count += inputs[len(inputs)-1].Length; count > mostInputs {
			panic(c.mistakef(node, "by here, the input has more than the limit of %d numbers; let the model read its fixed data itself", mostInputs))
		}
	}
	return inputs
}

// input returns the node of a name that a run is given. A prediction comes after those that it takes as inputs.
func (out *compiled) input(c *compiler, name string) *graph.Node {
	if e, is := c.effects.Lookup(name); is {
		return out.unstandardise(c, name, e)
	}
	if v := c.outsideNamed(name); v != nil {
		p := prediction{v, c.inputsOf(v), graph.Input(v.size, graph.PerRun, graph.Reals)}
		out.inputs[name], out.predictions = p.output, append(out.predictions, p)
	}
	return out.inputs[name]
}

// sources returns the inputs that the nodes are computed from, here or by way of another process.
func (out *compiled) sources(nodes ...*graph.Node) map[*graph.Node]bool {
	sources := map[*graph.Node]bool{}
	add := func(nodes []*graph.Node) {
		for _, n := range nodes {
			for input := range graph.Sources(n) {
				sources[input] = true
			}
		}
	}
	add(nodes)
	for _, p := range slices.Backward(out.predictions) {
		if sources[p.output] {
			add(p.inputs)
		}
	}
	return sources
}

// predictionsFor lists those that the nodes need, each after those that it needs itself.
func (out *compiled) predictionsFor(nodes ...*graph.Node) []prediction {
	if out.predictions == nil {
		return nil
	}
	sources := out.sources(nodes...)
	return slices.DeleteFunc(slices.Clone(out.predictions), func(p prediction) bool { return !sources[p.output] })
}

// splitTotal sums the terms that need no prediction apart from those that do.
func (out *compiled) splitTotal(c *compiler) {
	var known, predicted []term
	for _, t := range out.terms {
		if len(out.predictionsFor(t.total)) == 0 {
			known = append(known, t)
		} else {
			predicted = append(predicted, t)
		}
	}
	out.unpredicted, out.predicted = c.total(known), c.unlessFailed(c.total(predicted))
}

// checkOutside refuses a vector that nothing uses, and one whose noise could not be told again.
func (t *target) checkOutside() error {
	used, derived := t.exact.sources(t.exact.total), t.exact.sources(t.exact.derived...)
	for _, v := range t.outside {
		switch output := t.exact.inputs[v.name]; {
		case !used[output] && !derived[output]:
			return inOutside(v.name, errors.New("no line and no derived value uses it; add a line such as y ~ normal("+v.name+", sigma), or remove it"))
		case derived[output] && v.Traits().Noisy:
			return inOutside(v.name, errors.New("is noisy, so no value can be derived from it; derive values from the parameters alone"))
		}
	}
	return nil
}

// predictAtTruth asks for a vector whose inputs are all known, so that one replicate can simulate its data.
func (t *target) predictAtTruth(c *compiler, v *outsideVector, replicate lanes.Replicates) *graph.Node {
	var point []float64
	for _, input := range c.inputsOf(v) {
		point = append(point, input.Values...)
	}
	// All the chains of a replicate must get the same seed.
	replicate.First, replicate.Chains = replicate.Replicate(0), 0
	connection := v.connect(t.host, replicate, "data noise", v.index)
	defer connection.Close()
	answers, err := connection.Predict([][]float64{point})
	if err != nil {
		panic(mistake{err})
	}
	if !forward.Finite(answers[0]) {
		panic(mistake{inOutside(v.name, errors.New("is not finite at the truth, so no data can be simulated; choose another truth"))})
	}
	return c.g.Vector(answers[0])
}

// withOutside returns the traits of a formula that has these without its outside vectors.
func (t *target) withOutside(traits forward.Traits) forward.Traits {
	for _, p := range t.exact.predictions {
		own := p.Traits()
		traits = forward.Traits{
			Seconds: traits.Seconds + own.Seconds, Bytes: traits.Bytes, LaneBytes: traits.LaneBytes + float64(8*(1+2*recentPerLane)*p.size),
			Outside: true, Noisy: traits.Noisy || own.Noisy, Varying: traits.Varying, Gradient: traits.Gradient, Jumps: traits.Jumps, Multimodal: traits.Multimodal,
		}
	}
	return traits
}

// In implements [forward.Hosted].
func (t *target) In(host forward.Host) forward.Target {
	hosted := *t
	hosted.host, hosted.recent = host, map[string]*recentAnswers{}
	return &hosted
}

// In implements [forward.Hosted].
func (t withTruth) In(host forward.Host) forward.Target {
	t.target = t.target.In(host).(*target)
	return t
}
