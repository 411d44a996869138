package pipeline

// keptMessages bounds memory when everything fails in the same way.
const keptMessages = 20

// Messages counts messages and keeps the first few.
type Messages struct {
	Count int      `json:"count"`
	First []string `json:"first"`
}

func (m *Messages) add(message string) {
	m.Count++
	if len(m.First) < keptMessages {
		m.First = append(m.First, message)
	}
}

// merge adds the messages of the task with this label.
func (m *Messages) merge(label string, other Messages) {
	for _, message := range other.First {
		m.add(label + ": " + message)
	}
	m.Count += other.Count - len(other.First)
}
