package cli

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roadrunner/roadrunner/pipeline"
)

// maxAlike is how many messages of one wording are shown, so that a sweep's
// messages do not push its table off the screen.
const maxAlike = 4

// particulars matches what sets like messages apart: a task's label, and numbers.
var particulars = regexp.MustCompile(`^.*?\): |[\d.]+`)

// tell prints what a run's tasks reported, the gravest first.
func tell(w io.Writer, summary pipeline.Summary) {
	writeMessages(w, "failed", summary.Failures)
	writeMessages(w, "warning", summary.Warnings)
	writeMessages(w, "note", summary.Notes)
}

// writeMessages prints each line after the word kind.
func writeMessages(w io.Writer, kind string, messages pipeline.Messages) {
	alike, left := map[string]int{}, messages.Count
	for _, message := range messages.First {
		wording := particulars.ReplaceAllString(message, "")
		if alike[wording]++; alike[wording] <= maxAlike {
			fmt.Fprintf(w, "%s: %s\n", kind, strings.TrimSpace(message))
			left--
		}
	}
	if left > 0 {
		fmt.Fprintf(w, "%s: and %d more; \"runner show\" lists the tables that hold each cell's details\n", kind, left)
	}
}

func note(command *cobra.Command, format string, args ...any) {
	fmt.Fprintln(command.ErrOrStderr(), "note:", fmt.Sprintf(format, args...))
}
