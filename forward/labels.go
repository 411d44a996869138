package forward

// Labelled is a target some of whose variables stand for groups of its data.
type Labelled interface {
	// Labels returns the text of each variable's group, or "" where it has none.
	Labels() []string
}

// LabelsOf returns a label for each of a target's variables, with "" for none.
func LabelsOf(t Target) []string {
	if labelled, ok := t.(Labelled); ok {
		return labelled.Labels()
	}
	return make([]string, len(t.Variables()))
}
