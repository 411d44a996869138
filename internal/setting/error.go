package setting

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Error blames one setting. Whoever read the settings from a file turns its
// path into a line and a column.
type Error struct {
	// Path leads to the setting through keys and list positions, counted from 1.
	Path []string
	Err  error
}

func (e *Error) Error() string { return strings.Join(e.Path, ".") + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf blames the setting with the given key.
func Errorf(key, format string, args ...any) error {
	return At(key, fmt.Errorf(format, args...))
}

// At puts key in front of the path that err blames. A nil err stays nil.
func At(key string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{slices.Concat([]string{key}, inner.Path), inner.Err}
	}
	return &Error{[]string{key}, err}
}

// AtItem is At for the item with index i, from 0, of the list with the given key.
func AtItem(key string, i int, err error) error {
	return At(key, At(strconv.Itoa(i+1), err))
}
