package outside

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"testing"
)

func TestListsAsLanguagesPrintThem(t *testing.T) {
	got, err := readList([]byte(`[-1.5e0,-Infinity, -inf, null, "-Inf", -1e999, NaN, -nan, "NA" ]`+"\r"), 9)
	wantValues(t, got, err, "[-1.5 -Inf -Inf -Inf -Inf -Inf NaN NaN NaN]")
	for _, line := range []string{"", "1", "[]", "[1]", "[1 2]", "[1,2,]", "[1,2,3]", "[[1],[2]]", "[1,true]", "[1,2] [3]", `[1,"]`} {
		if values, err := readList([]byte(line), 2); err == nil {
			t.Errorf("%s is read as %v", line, values)
		}
	}
}

// FuzzVectors holds the reader against encoding/json, wherever that reads two lists of numbers.
func FuzzVectors(f *testing.F) {
	for _, line := range []string{"[[1, -2.5e3], [3,4] ]", "[null, [NaN, 1]]", "[1, 2]", "[[1, [2]], 3", "[[], []]", "[[1,2],]"} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		got, err := readVectors(line, 2, 2)
		var strict [][]float64
		if json.Unmarshal(line, &strict) != nil || len(strict) != 2 || len(strict[0])*len(strict[1]) == 0 || bytes.Contains(line, []byte("null")) {
			return
		}
		if !slices.EqualFunc(got, strict, slices.Equal) {
			t.Fatalf("read %v, %v", got, err)
		}
	})
}

// FuzzList holds the reader against encoding/json, wherever that can read the line.
func FuzzList(f *testing.F) {
	for _, line := range []string{"[1, -2.5e3]", "[-Infinity,NaN]", `[null,"NA"]`, "[[1],2]"} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		got, err := readList(line, 2)
		if err == nil && len(got) != 2 {
			t.Fatalf("read %v", got)
		}
		var strict []*float64
		if json.Unmarshal(line, &strict) == nil && len(strict) == 2 && !slices.Contains(strict, nil) {
			if !slices.Equal(got, []float64{*strict[0], *strict[1]}) {
				t.Fatalf("read %v, %v", got, err)
			}
		}
	})
}

// FuzzReply takes one body for every answer of a server, which must never cause a panic.
func FuzzReply(f *testing.F) {
	f.Add([]byte(`{"models":["m"],"inputSizes":[2],"outputSizes":[0,1],"output":[[],[-inf]]}`))
	f.Add([]byte(`{"error":{"type":"nan \" inf","message":nan}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		r, err := readReply("Evaluate", http.StatusOK, body)
		if err != nil {
			return
		}
		s := session{Served: &Served{}, expected: expectation{role: asLogDensity, size: 1}}
		if name, err := s.choose(r.Models); err == nil && name != "" && !slices.Contains(r.Models, name) {
			t.Fatalf("chose %q", name)
		}
		if s.adopt(r.InputSizes, r.OutputSizes, 2) != nil {
			return
		}
		if _, err := s.used(r.Output); err == nil && len(slices.Concat(r.Output...)) != 1 {
			t.Fatalf("took %v for a log density", r.Output)
		}
	})
}
