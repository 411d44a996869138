package datafile

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func parseText(text string) (*Table, error) {
	return parse("d.csv", io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
}

func TestCellsComeBackAsTheyWereWritten(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"", "", "a", `"`, `""`, ",", "\n", " ", "é", "1"}
	for range 300 {
		rows := [][]string{{"a", "b", "n", "c"}}
		for range 6 {
			cell := func() string { return pieces[random.IntN(10)] + pieces[random.IntN(10)] + pieces[random.IntN(10)] }
			rows = append(rows, []string{cell(), cell(), "1", cell()})
		}
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = []rune(",;\t")[random.IntN(3)], random.IntN(2) == 0
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		table, err := parseText(text.String())
		if err != nil {
			t.Fatalf("%q: %v", text.String(), err)
		}
		for i, row := range rows[1:] {
			for j, want := range row {
				if got := table.Columns[j].Text(i); got != strings.TrimSpace(want) {
					t.Fatalf("%q: row %d, column %d is %q, not %q", text.String(), i+1, j+1, got, want)
				}
			}
		}
	}
}

func TestATableTakesLittleMoreMemoryThanItsFile(t *testing.T) {
	text := "a,b,c\n" + strings.Repeat("0.1234567890123456,0.1234567890123456,0.1234567890123456\n", 50_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := parseText(text)
	runtime.ReadMemStats(&after)
	// One copy of the text stays, and the reader passes another by, a row at a time.
	if ratio := float64(after.TotalAlloc-before.TotalAlloc) / float64(len(text)); err != nil || ratio > 3 {
		t.Errorf("reading allocates %.1f times the file's size: %v", ratio, err)
	}
}

func TestTwoSpellingsOfALabelAreRefused(t *testing.T) {
	for other, refused := range map[string]bool{"New york": true, "New York.": true, "New  York": true, "Ｎew York": true, "New York+": false, " New York": false} {
		table, err := parseText("town,n\nNew York,1\n" + other + ",2\n")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := table.Columns[0].Labels(); (err != nil) != refused || refused && !strings.HasPrefix(err.Error(), "d.csv:3:1: row 2") {
			t.Errorf("%q: %v", other, err)
		}
	}
}
