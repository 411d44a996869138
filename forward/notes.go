package forward

// Noting is a target that has made choices of which the user should know, such as rows to leave out.
type Noting interface {
	// Notes returns a sentence or two for each.
	Notes() []string
}
