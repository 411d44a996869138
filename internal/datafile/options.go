package datafile

import "fmt"

// Options settle what a file leaves open. They are the setting `read`, beside any
// setting that names a data file. Without them, a file with two readings is refused.
type Options struct {
	Decimal  string `json:"decimal,omitempty" oneof:"point comma" help:"The decimal mark. The other mark may then set off thousands."`
	Header   int    `json:"header,omitempty" min:"1" help:"The line of the header. All above it is skipped."`
	Quotes   string `json:"quotes,omitempty" oneof:"enclose text" help:"Whether quotes enclose cells, or are text, as ditto and inch marks are."`
	Comments string `json:"comments,omitempty" oneof:"skip keep" help:"What to do with lines that start with # and a space; a file of draws skips them by default."`
	Totals   string `json:"totals,omitempty" oneof:"skip keep" help:"What to do with rows that look like totals or averages."`
	NA       string `json:"na,omitempty" oneof:"gap label" help:"What NA, #N/A and the like are in a column of labels; the default is gap."`
}

// advice spells an option for a message.
func advice(key string, value any) string { return fmt.Sprintf("`read: {%s: %v}`", key, value) }
