package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	functions["kernel_regression"] = function{"y, x, at, bandwidth = sd(x) / 2", 3, 4, (*compiler).kernelRegression}
}

var (
	usualBandwidth = lazily("sd(x) / 2")
	logKernel      = lazily("-((x - at) / (bandwidth * length(x)^(-1 / 5)))^2 / 2")
	// Far from all the data, the nearest pair keeps a weight of 1.
	weightedMean = lazily("sum(y * exp(w - max(w))) / sum(exp(w - max(w)))")
)

// kernelRegression is Nadaraya and Watson's estimate of the mean of y where x is
// at, from the n pairs in the window, with a normal kernel of sd bandwidth·n^(-1/5).
func (c *compiler) kernelRegression(at ast.Node, args []value) value {
	pairs := c.aligned(at, args[0], args[1])
	y, x, point := pairs[0], pairs[1], c.numbers(args[2])
	bandwidth := c.expand(at, usualBandwidth(), map[string]value{"x": {node: x}})
	if len(args) > 3 {
		bandwidth = c.numbers(args[3])
	}
	if x.Scalar() || y.Scalar() || !point.Scalar() || !bandwidth.Scalar() {
		panic(c.mistakef(at, "kernel_regression takes two columns and then single numbers, as in kernel_regression(y, x, at)"))
	}
	c.open([]fault{c.within(value{node: bandwidth, at: at}, positive, "the bandwidth")})
	c.pairs = max(c.pairs, x.Length)
	w := c.expand(at, logKernel(), bind([]string{"x", "at", "bandwidth"}, []*graph.Node{c.head(x), point, bandwidth}))
	return value{node: c.expand(at, weightedMean(), bind([]string{"y", "w"}, []*graph.Node{c.head(y), w}))}
}
