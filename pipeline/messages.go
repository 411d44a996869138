package pipeline

import "slices"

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

// An inbox gathers tasks' messages in the order in which the tasks came,
// whichever ends first, so that a run says the same each time.
type inbox struct {
	Messages
	places []int
}

func (in *inbox) merge(t *Task, m Messages) {
	in.Count += m.Count
	for _, message := range m.First {
		at, _ := slices.BinarySearch(in.places, t.place+1)
		kept := min(len(in.First)+1, keptMessages)
		in.places = slices.Insert(in.places, at, t.place)[:kept]
		in.First = slices.Insert(in.First, at, t.Label+": "+message)[:kept]
	}
}
