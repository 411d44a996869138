package outside

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/process"
)

// maxReply bounds a reply in bytes, beyond the room for a server's declared outputs.
const maxReply = 1 << 20

// A number is a float as models spell it. JSON has no infinities, so Python writes
// -Infinity or -inf, C -nan, R "-Inf" or "NA", and stricter libraries null.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	word := string(text)
	if inner, quoted := enclosed(text, `"`, `"`); quoted {
		word = string(inner)
	}
	switch x, err := strconv.ParseFloat(word, 64); {
	case err == nil || errors.Is(err, strconv.ErrRange):
		*n = number(x)
	case word == "null":
		*n = number(math.Inf(-1))
	case word == "NA" || strings.EqualFold(word, "-nan"):
		*n = number(math.NaN())
	default:
		return fmt.Errorf("%q is not a number", process.Excerpt(text))
	}
	return nil
}

func enclosed(text []byte, before, after string) (inner []byte, ok bool) {
	inner, opens := bytes.CutPrefix(text, []byte(before))
	inner, closes := bytes.CutSuffix(inner, []byte(after))
	return inner, opens && closes
}

// readList reads a program's answer, which is a list of count numbers.
func readList(line []byte, count int) ([]float64, error) {
	values, err := readNumbers(line, count)
	if err == nil && len(values) != count {
		return nil, fmt.Errorf("its length is %d, not %d", len(values), count)
	}
	return values, err
}

// readNumbers reads a list that is likely to have so many numbers.
func readNumbers(line []byte, count int) ([]float64, error) {
	items, isList := enclosed(bytes.TrimSpace(line), "[", "]")
	if !isList {
		return nil, errors.New("it is not a JSON list")
	}
	values := make([]float64, 0, count)
	for item := range bytes.SplitSeq(items, []byte(",")) {
		var n number
		if err := n.UnmarshalJSON(bytes.TrimSpace(item)); err != nil {
			return nil, err
		}
		values = append(values, float64(n))
	}
	return values, nil
}

// readVectors reads a list of count lists. A bare number stands for a list
// of one or, if it is not finite, for a whole list of the given size.
func readVectors(line []byte, count, size int) (vectors [][]float64, err error) {
	rest, isList := enclosed(bytes.TrimSpace(line), "[", "]")
	if !isList {
		return nil, errors.New("it is not a JSON list")
	}
	for more := true; more; {
		var vector []float64
		if vector, rest, err = cutVector(bytes.TrimSpace(rest), size); err != nil {
			return nil, err
		}
		vectors = append(vectors, vector)
		if rest, more = bytes.CutPrefix(bytes.TrimSpace(rest), []byte(",")); !more && len(rest) > 0 {
			return nil, fmt.Errorf("a comma is missing before %q", process.Excerpt(rest))
		}
	}
	if len(vectors) != count {
		return nil, fmt.Errorf("its length is %d, not %d", len(vectors), count)
	}
	return vectors, nil
}

// cutVector reads the list or the bare number that text starts with.
func cutVector(text []byte, size int) (vector []float64, rest []byte, err error) {
	if bytes.HasPrefix(text, []byte("[")) {
		end := bytes.IndexByte(text, ']') + 1
		vector, err = readNumbers(text[:end], size)
		return vector, text[end:], err
	}
	word, _, _ := bytes.Cut(text, []byte(","))
	var n number
	err = n.UnmarshalJSON(bytes.TrimSpace(word))
	if vector = []float64{float64(n)}; !forward.Finite(vector) {
		vector = slices.Repeat(vector, size)
	}
	return vector, text[len(word):], err
}

var stringOrNonFinite = regexp.MustCompile(`(?i)"(?:[^"\\]|\\.)*"|[-+]?(?:inf(?:inity)?|nan)`)

// readJSON reads a server's reply, which may have bare infinities and NaNs.
func readJSON(body []byte, into any) error {
	if !json.Valid(body) {
		body = stringOrNonFinite.ReplaceAllFunc(body, func(token []byte) []byte {
			if token[0] == '"' {
				return token
			}
			return fmt.Appendf(nil, "%q", token)
		})
	}
	return json.Unmarshal(body, into)
}
