package main

import "fmt"

const labelWidth = 46

// atLeast prints a figure that should reach the target.
func atLeast(label string, figure, target float64) {
	judge(label, figure, "at least", target, figure >= target)
}

// atMost prints a figure that should not pass the target.
func atMost(label string, figure, target float64) {
	judge(label, figure, "at most", target, figure <= target)
}

func judge(label string, figure float64, bound string, target float64, met bool) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	fmt.Printf("  %-*s %8.3f   target %s %g: %s\n", labelWidth, label, figure, bound, target, verdict)
}
