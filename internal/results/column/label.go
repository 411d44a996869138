package column

// Labelled is how a variable is shown to people: a[2], or a[2] (north) if it has a label.
func Labelled(variable, label string) string {
	if label == "" {
		return variable
	}
	return variable + " (" + label + ")"
}
