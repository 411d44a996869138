package program

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
)

// Whatever JSON is accepted must read as the standard decoder reads it.
func FuzzReadMessage(f *testing.F) {
	for _, line := range []string{
		`{"evaluate": [[0.1, -4e-3] , [ 2,3 ]], "gradient": true}`, `{"evaluate": []}`, `{"evaluate": [[]]}`, `{"evaluate": [["]", 1]]}`,
		`{"draws": [[[1, 2]], [[3, 4]]]}`, `{"draws": [[1, 2]]}`, `{"draws": [[[[1, 2]]]]}`, `{"draws": [null]}`, `{"evaluate": [[1, 1e999]]}`, `[]`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		if line = bytes.TrimSpace(line); len(line) == 0 || bytes.Contains(line, []byte("\n")) {
			return
		}
		got, err := readMessage(line, 2)
		if err != nil || !json.Valid(line) {
			return
		}
		var want struct {
			Evaluate [][]float64
			Gradient bool
			Draws    [][][]float64
		}
		if err := json.Unmarshal(line, &want); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v, %v", got, want, err)
		}
	})
}
