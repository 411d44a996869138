package lanes

import (
	"math"
	"testing"
)

func OnEveryPath(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(p Path) { current = p }(current)
	for _, current = range Paths() {
		t.Run(current.String(), test)
	}
}

func SameBits(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// Take makes the kernels take a path.
func Take(p Path) { current = p }
