package outside

import (
	"bytes"
	"strconv"
)

// coordinates are the numbers of a point, which are finite.
type coordinates []float64

// MarshalJSON writes a whole number as 1.0, because NumPy and R would make integers of 1.
func (c coordinates) MarshalJSON() ([]byte, error) {
	text := []byte("[")
	for i, x := range c {
		if i > 0 {
			text = append(text, ',')
		}
		start := len(text)
		if text = strconv.AppendFloat(text, x, 'g', -1, 64); !bytes.ContainsAny(text[start:], ".e") {
			text = append(text, ".0"...)
		}
	}
	return append(text, ']'), nil
}
