package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
)

func writeCSV(w io.Writer, s source) error {
	out := csv.NewWriter(w)
	header := make([]string, len(s.schema))
	for i, field := range s.schema {
		header[i] = spreadsheetText(field.Name)
	}
	if err := out.Write(header); err != nil {
		return err
	}
	for cells, err := range s.spell(spelling{exact, spreadsheetText}) {
		if err != nil {
			return err
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// exact is the shortest text that reads back as x, with an exponent only where it saves many zeros.
func exact(x float64) string {
	if size := math.Abs(x); 1e-4 <= size && size < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")
}

// spreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " \t\r\n"), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// writeJSON writes a list with one object to a line.
func writeJSON(w io.Writer, s source) error {
	keys := make([]string, len(s.schema))
	for i, field := range s.schema {
		keys[i] = "," + jsonText(field.Name) + ":"
	}
	keys[0] = "\n{" + keys[0][1:]
	out := bufio.NewWriter(w)
	line := []byte("[")
	rows := 0
	for cells, err := range s.spell(spelling{jsonNumber, jsonText}) {
		if err != nil {
			return err
		}
		if rows++; rows > 1 {
			line = append(line, ',')
		}
		for i, cell := range cells {
			if cell == "" {
				cell = "null"
			}
			line = append(append(line, keys[i]...), cell...)
		}
		if _, err := out.Write(append(line, '}')); err != nil {
			return err
		}
		line = line[:0]
	}
	if _, err := out.Write(append(line, "\n]\n"...)); err != nil {
		return err
	}
	return out.Flush()
}

// jsonNumber quotes an infinity, for which JSON has no number.
func jsonNumber(x float64) string {
	if math.IsInf(x, 0) {
		return jsonText(exact(x) + "inity")
	}
	return exact(x)
}

func jsonText(text string) string {
	quoted, _ := json.Marshal(text) // Every string can be encoded.
	return string(quoted)
}
