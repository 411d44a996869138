package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// An Error is a fault in an experiment, with the place to mend it.
type Error struct {
	// File is the experiment file, or the flag that gave the setting.
	File string
	// Line and Column count from 1. They are 0 for a flag.
	Line, Column int
	Message      string
	// Case labels the case that has the fault, if others may not.
	Case string
	// Excerpt is the text of the line.
	Excerpt string
	// general marks a fault in how the file is written, which every case has.
	general bool
}

func (e *Error) Error() string {
	message := e.Message
	if e.Case != "" {
		message += " (in the case " + e.Case + ")"
	}
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, message)
	case e.File != "":
		return e.File + ": " + message
	default:
		return message
	}
}

// InCase adds to an [*Error] the case in which it arose. Other errors are returned as they are.
func InCase(err error, values Values) error {
	located, ok := errors.AsType[*Error](err)
	if !ok || located.general {
		return err
	}
	labelled := *located
	labelled.Case = values.String()
	return &labelled
}

type position struct {
	source       *Source
	line, column int
}

func (p position) errorf(format string, args ...any) *Error {
	err := &Error{Message: fmt.Sprintf(format, args...)}
	if p.source == nil {
		return err
	}
	if err.File = p.source.Name; !p.source.Flag {
		err.Line, err.Column, err.Excerpt = p.line, p.column, redact.EnvInYAML(p.source.Text, p.source.line(p.line), p.line)
	}
	return err
}

// position is where to point at the node. An indented block, or a blank, has
// no place of its own on the line that names it, so its key stands for it.
func (n Node) position() position {
	switch v := n.value; {
	case v == nil:
		return position{}
	case n.key != nil && !n.inList && v.shape != scalar && !v.flow:
		return n.key.position
	default:
		return v.position
	}
}

// name is what messages call the node.
func (n Node) name() string {
	if n.key == nil {
		return "the experiment"
	}
	return n.key.text
}

// Errorf returns an [*Error] that points at the node.
func (n Node) Errorf(format string, args ...any) error { return n.position().errorf(format, args...) }

// inEveryCase marks an [*Error] that no case's values could mend.
func inEveryCase(err error) error {
	if located, ok := errors.AsType[*Error](err); ok {
		located.general = true
	}
	return err
}

// mismatch says that the node is not what is wanted.
func (n Node) mismatch(wanted string) error {
	found := map[shape]string{mapping: "a map", list: "a list", scalar: strconv.Quote(n.Text())}[n.shape()]
	if found == "" {
		return inEveryCase(n.Errorf("%s has no value; give %s", n.name(), wanted))
	}
	return inEveryCase(n.Errorf("%s must be %s, not %s", n.name(), wanted, found))
}

// Locate turns err into an [*Error]. It points at the setting below the node
// that a [setting.Error] blames, or at its nearest ancestor that was written.
// A nil error, and one that has a position already, are returned as they are.
func (n Node) Locate(err error) error {
	if err == nil {
		return nil
	}
	if located, ok := errors.AsType[*Error](err); ok && located.File != "" {
		return located
	}
	if blame, ok := errors.AsType[*setting.Error](err); ok {
		n = n.descend(blame.Path)
	}
	at := n.position()
	if inner, ok := errors.AsType[*expression.Error](err); ok && n.IsScalar() {
		at.column += n.value.columnOf(inner.Offset)
	}
	return at.errorf("%v", err)
}

func (n Node) descend(path []string) Node {
	for _, step := range path {
		child, isItem := n.item(step)
		if !isItem {
			child = n.Get(step)
		}
		if child.value == nil {
			break
		}
		n = child
	}
	return n
}

// columnOf is how far the character at offset lies from the scalar's start, or
// 0 if escapes or line breaks leave that unclear.
func (t *tree) columnOf(offset int) int {
	line := []rune(t.source.line(t.line))
	start := 0
	if t.quoted {
		start = 1
	}
	if from := t.column - 1 + start; from < 0 || from > len(line) || !strings.HasPrefix(string(line[from:]), t.text) {
		return 0
	}
	return start + offset
}
