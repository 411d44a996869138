package outside

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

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
	if len(values) != count {
		return nil, fmt.Errorf("its length is %d, not %d", len(values), count)
	}
	return values, nil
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
