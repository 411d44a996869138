package datafile

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// Each of these files holds x = 1.5, -2 and mom_iq = 3, 4000.
var spellings = map[string]string{
	"Parquet":            parquetFile(),
	"plain":              "x,mom_iq\n1.5,3\n-2,4000\n",
	"BOM and CRLF":       "\ufeffx,mom_iq\r\n1.5,3\r\n-2,4000",
	"CR":                 "x,mom_iq\r1.5,3\r-2,4000\r",
	"UTF-16":             "\xff\xfe" + strings.Join(strings.Split("x\tmom_iq\n1.5\t3\n-2\t4000\n", ""), "\x00") + "\x00",
	"decimal commas":     "x;mom_iq\n1,5;3\n-2,0;4000\n",
	"commas in names":    "x;mom_iq;a, b\n1,5;3;u\n-2,0;4000;v\n",
	"quoted commas":      "x,mom_iq\n\"1,5\",3\n-2,4000\n",
	"tabs with a hole":   "note\tx\tmom_iq\n\t1,5\t3\nb\t-2\t4000\n",
	"blank rows":         "\n\nx,mom_iq\n\n1.5,3\n,\n   \n-2,4000\n,\n\n",
	"title":              "Survey\nx,mom_iq\n1.5,3\n-2,4000\n",
	"padded title":       "Survey;\n;\nx;mom_iq\n1,5;3\n-2;4000\n",
	"title with a comma": "Survey, second wave\n\nx,mom_iq\n1.5,3\n-2,4000\n",
	"export details":     "From,lab\nBy,robot\nRows,2\n\nx,mom_iq\n1.5,3\n-2,4000\n",
	"separator line":     "sep=;\nx;mom_iq\n1,5;3\n-2;4000\n",
	"group names":        "A,,B\nx,mom_iq,z\n1.5,3,0\n-2,4000,0\n",
	"spaces and case":    " X , \"Mom IQ\"\n 1.5 ,\u00a03\n−2, 4e3\n",
	"NumPy header":       "# x,mom.iq\n1.5,3\n-2,4000\n",
	"index column":       ",x,mom_iq\n0,1.5,3\n1,-2,4000\n",
	"years as names":     "x,mom_iq,2020\n1.5,3,0\n-2,4000,0\n",
	"unused text":        "name,x,mom_iq,note\n\"a;b,\nc\",1.5,3\ncaf\xe9,-2,4000,n/a\n",
	"trailing commas":    "x,mom_iq\n1.5,3,\n-2,4000,,\n",
	"exact name wins":    "X,x,mom_iq\n0,1.5,3\n0,-2,4000\n",
}

func parquetFile() string {
	type row struct {
		X     float64
		MomIQ int32 `parquet:"mom iq"`
	}
	var file strings.Builder
	if err := parquet.Write(&file, []row{{1.5, 3}, {-2, 4000}}); err != nil {
		panic(err)
	}
	return file.String()
}

func numbers(text, name string) ([]float64, error) {
	table, err := parseText(text)
	if err != nil {
		return nil, err
	}
	column, err := table.Column(name)
	if err != nil {
		return nil, err
	}
	return column.Numbers()
}

func TestSpellingsGiveTheSameNumbers(t *testing.T) {
	for spelling, text := range spellings {
		for name, want := range map[string][]float64{"x": {1.5, -2}, "mom_iq": {3, 4000}} {
			if got, err := numbers(text, name); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %s = %v, %v; want %v", spelling, name, got, err, want)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string][]float64{
		"x\n1,5\n2,25\n":               {1.5, 2.25},
		"x\n1\n2,5\n3\n":               {1, 2.5, 3},
		"x\n1.234\n":                   {1.234},
		"x,y\n1.250,1\n2.750,2\n3,3\n": {1.25, 2.75, 3},
		"x;y\n1.234;0.5\n":             {1.234},
		"x\ty\n1,234\t1\n0,125\t2\n":   {1.234, 0.125},
		"x,y\nTRUE,1\nfalse,2\n":       {1, 0},
	} {
		if got, err := numbers(text, "x"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "d.csv is empty",
		"x,y\n":                       "no rows of data",
		"1,2\n3,4\n":                  "d.csv:1:1: numbers stand where the header should",
		"T\n\na,b\n1,2\n":             `d.csv:3:1: no column "x"; the header names "a", "b"`,
		"x,x\n1,2\n":                  `d.csv:1:3: "x" fits several columns`,
		"y,x\n1,2\n\n3,\n":            `d.csv:4:3: row 2, column "x": the cell is empty`,
		"y,x\n1,2\n3\n":               `d.csv:3:1: row 2, column "x": the cell is empty`,
		"x\n1\n\"\"\n2\n":             `d.csv:3:1: row 2, column "x": the cell is empty`,
		"y,x\n10,NA\n":                `d.csv:2:4: row 1, column "x": "NA" is not a finite number`,
		"y,x\n1,NaN\n":                `"NaN" is not a finite number`,
		"y,x\n1,1e999\n":              `"1e999" is not a finite number`,
		"y,x\n1,0x10p0\n":             `"0x10p0" is not a finite number`,
		"x,y\n(m),(s)\n1,2\n":         `d.csv:2:1: row 1, column "x": "(m)" is not`,
		"x,y\n1,2\n\nx,y\n3,4\n":      "d.csv:4:1: row 2 repeats the header",
		"x,y\n\"1,000\",1\n":          "thousands separator; name the decimal mark",
		"x\n1,000\n":                  "thousands separator",
		"x;y\n1.000;2\n":              "thousands separator",
		"x;y\n1,000;2.5\n":            "thousands separator",
		"x\ty\n1.000\t2,5\n":          "thousands separator",
		"x;y\n1.234,5;2\n":            "`read: {decimal: comma}`",
		"x,y\n1,5,2\n3,5,4\n":         "d.csv:2:5: row 1 has 3 cells, but the header on line 1 has 2",
		"x,y\n1,\"open\n2,b\n":        "in the row from line 2",
		"g,x\na,1\nb,2\nTotal,3\n":    `d.csv:4:1: row 3, column "g": this row looks like totals`,
		parquetFile()[:60]:            "is not a whole Parquet file",
		"PK\x03\x04":                  "is a workbook",
		strings.Repeat("x,", 100_001): "past the limit",
	} {
		if got, err := numbers(text, "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestTexts(t *testing.T) {
	table, err := parseText("g,hole,latin\ncaf\u00e9 ,,\xe9\ncafe\u0301,b,\xe8\n")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := table.Columns[0].Texts(); err != nil || !slices.Equal(got, []string{"café", "café"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, c := range table.Columns[1:] {
		if got, err := c.Texts(); err == nil {
			t.Errorf("%s: got %q, want an error", c.Name, got)
		}
	}
	if _, err := table.Column("h"); !errors.Is(err, ErrNoColumn) {
		t.Errorf("got %v, want ErrNoColumn", err)
	}
}

func TestReadRefusesFoldersPipesAndHugeFiles(t *testing.T) {
	dir := t.TempDir()
	huge, pipe := filepath.Join(dir, "huge.csv"), filepath.Join(dir, "pipe.csv")
	if err := errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, MaxBytes+1), syscall.Mkfifo(pipe, 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{dir: "not a plain file", pipe: "not a plain file", huge: "limit of 512 MB"} {
		if _, err := Read(path, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := parseText(string(data))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d.csv") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for _, c := range table.Columns {
			if _, err := c.Labels(); err != nil && strings.Contains(err.Error(), "changed while") {
				t.Errorf("column %q differs when it is read again", c.Name)
			}
			values, err := c.Numbers()
			if err == nil && (len(values) != table.Rows() || slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x - x) })) {
				t.Errorf("column %q of %d rows gives %v", c.Name, table.Rows(), values)
			}
		}
	})
}
