package cli

import (
	"fmt"
	"math"
)

// duration spells a number of seconds to the precision that an estimate deserves.
func duration(seconds float64) string {
	switch minutes := math.Round(seconds / 60); {
	case seconds < 0.095:
		return "under 0.1 s"
	case seconds < 9.95:
		return fmt.Sprintf("%.2g s", math.Round(10*seconds)/10)
	case seconds < 99.5:
		return fmt.Sprintf("%.0f s", seconds)
	case minutes < 60:
		return fmt.Sprintf("%.0f min", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%.0f h %.0f min", math.Floor(minutes/60), math.Mod(minutes, 60))
	default:
		return fmt.Sprintf("%.0f days", minutes/(24*60))
	}
}

// count spells a number of things, such as "1 task" or "2 tasks".
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// magnitude spells a large count to three digits, such as "40 million".
func magnitude(x float64) string {
	switch {
	case x < 1e6:
		return fmt.Sprintf("%.0f", x)
	case x < 999.5e6:
		return fmt.Sprintf("%.3g million", x/1e6)
	case x < 999.5e9:
		return fmt.Sprintf("%.3g billion", x/1e9)
	default:
		return fmt.Sprintf("%.3g", x)
	}
}
