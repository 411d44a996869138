package datafile

import (
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func parseText(text string) (*Table, error) { return parseWith(text, Options{}) }

func parseWith(text string, options Options) (*Table, error) {
	data := io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
	return parse("d.csv", options, data, func(use func(*io.SectionReader) error) error { return use(data) })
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
		table, err := parseWith(text.String(), Options{Quotes: "enclose"})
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

func TestATableKeepsLittleMoreThanItsNumbers(t *testing.T) {
	const rows = 50_000
	text := "a,b,c\n" + strings.Repeat("0.1234567890123456,0.1234567890123456,1.125\n", rows)
	held := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := held()
	table, err := parseText(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range table.Columns {
		if _, err := c.Numbers(); err != nil {
			t.Fatal(err)
		}
	}
	if bytes := (held() - before) / (3 * rows); bytes > 11 {
		t.Errorf("a cell takes %.1f bytes", bytes)
	}
	runtime.KeepAlive(table)
}

func TestAFileThatChangesInUseIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "d.csv")
	var tables []*Table
	for _, text := range []string{"town\nYork\n", "town\nBath\nHull\n"} {
		err := os.WriteFile(path, []byte(text), 0o666)
		table, readErr := Read(path, Options{})
		if err = errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		tables = append(tables, table)
	}
	if labels, err := tables[0].Columns[0].Labels(); err == nil || !strings.Contains(err.Error(), "changed while it was in use") {
		t.Errorf("the old table gives %q, %v", labels, err)
	}
	if labels, err := tables[1].Columns[0].Labels(); err != nil || !slices.Equal(labels, []string{"Bath", "Hull"}) {
		t.Errorf("the new table gives %q, %v", labels, err)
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
