package pipeline

import (
	"cmp"
	"slices"
)

// A Level says what a message means for the run.
type Level int

// The levels.
const (
	// Note tells of something that is to be expected.
	Note Level = iota
	// Warning casts doubt on the task's outputs.
	Warning
	// Failure says that a part of the task failed. The run goes on with the task's outputs, but no later run reuses them.
	Failure
)

// A Message is for the user. It comes again whenever its task's outputs are reused.
type Message struct {
	Level Level `json:"level"`
	// Gravity orders the messages of a level: the gravest come first, and are the last to be left out.
	Gravity int    `json:"gravity,omitempty"`
	Text    string `json:"text"`
	// place is that of the task, so that a run says the same whichever task ends first.
	place int
}

// keptMessages bounds memory when everything fails in the same way.
const keptMessages = 20

// Messages counts the messages of one level, and holds the first few.
type Messages struct {
	Count int      `json:"count"`
	First []string `json:"first"`
}

// An inbox counts messages, and keeps the first few of each level.
type inbox struct {
	Counts [Failure + 1]int       `json:"counts"`
	Kept   [Failure + 1][]Message `json:"kept"`
}

func (in *inbox) add(m Message) {
	in.Counts[m.Level]++
	in.keep(m)
}

func (in *inbox) keep(m Message) {
	in.Kept[m.Level] = append(in.Kept[m.Level], m)
	kept := in.Kept[m.Level]
	slices.SortStableFunc(kept, func(a, b Message) int { return cmp.Or(b.Gravity-a.Gravity, a.place-b.place) })
	in.Kept[m.Level] = kept[:min(len(kept), keptMessages)]
}

// merge takes in the messages of a task.
func (in *inbox) merge(t *Task, from inbox) {
	for level, kept := range from.Kept {
		in.Counts[level] += from.Counts[level]
		for _, m := range kept {
			m.Text, m.place = t.Label+": "+m.Text, t.place
			in.keep(m)
		}
	}
}

func (in *inbox) of(level Level) Messages {
	messages := Messages{Count: in.Counts[level]}
	for _, m := range in.Kept[level] {
		messages.First = append(messages.First, m.Text)
	}
	return messages
}
