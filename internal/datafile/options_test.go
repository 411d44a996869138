package datafile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// contents is that of the file in testdata with this name or, if the name has several lines, the name itself.
func contents(t *testing.T, name string) string {
	if strings.Contains(name, "\n") {
		return name
	}
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// describe gives the count and the mean of the column y, or the error.
func describe(text string, options Options) string {
	table, err := parseWith(text, options)
	if err != nil {
		return err.Error()
	}
	column, err := table.Column("y")
	if err != nil {
		return err.Error()
	}
	y, err := column.Numbers()
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%d of mean %.7g", len(y), stat.Mean(y, nil))
}

func TestTwoReadingsAreRefusedUntilAnOptionChooses(t *testing.T) {
	skip, keep, text := Options{Totals: "skip"}, Options{Totals: "keep"}, Options{Quotes: "text"}
	for _, c := range []struct {
		file, place string
		options     Options
		want        string
	}{
		{"appended.csv", "1:1", Options{Header: 82}, "120 of mean 1"},
		{"Title\nid,y\n1,2\n\nid,y\n3,4\n", "2:1", Options{Header: 5}, "1 of mean 4"},
		{"a,b\nu,v\na,b,y\nu,v,1\n", "1:1", Options{Header: 3}, "1 of mean 1"},
		{"1\n2\ny\n3\n", "1:1", Options{Header: 3}, "1 of mean 3"},

		{"de-thousands-tab.csv", "2:3", Options{Decimal: "comma"}, "3 of mean 1500"},
		{"de-thousands-tab.csv", "2:3", Options{Decimal: "point"}, "3 of mean 317.85"},
		{"semi-us-thousands.csv", "2:3", Options{Decimal: "point"}, "3 of mean 1500"},
		{"y\n1.200\n2.350\n950\n", "2:1", Options{Decimal: "comma"}, "3 of mean 1500"},
		{"y;n\n-1.000.000,5;1\n0,5;2\n", "2:1", Options{Decimal: "comma"}, "2 of mean -500000"},

		{"ditto.csv", "3:3", text, "5 of mean 15.6"},
		{"ditto.csv", "3:3", Options{Quotes: "enclose"}, "3 of mean 2.666667"},
		{"y,note\n2,\"\n30\n40,\"\n", "2:3", text, "3 of mean 24"},
		{"y,note\n2,\"big\n30,dry\n40,6\"\n", "2:3", text, "3 of mean 24"},
		{"a,b,y,z\nu,v,1,10\n\",\",3,30\n", "3:1", text, "2 of mean 2"},
		{"y,size\n1,5\" pipe\n", "2:4", text, "1 of mean 1"},

		{"avg.csv", "5:1", skip, "3 of mean 2"},
		{"avg.csv", "5:1", keep, "5 of mean 2.8"},
		{"total-blank.csv", "5:1", skip, "3 of mean 2"},
		{"id,y\na,1\nb,2\nc,4\n,2.33\n", "5:1", skip, "3 of mean 2.333333"},
		{"id,name,y\n1,a,1\n2,b,2\n,Mean:,1.5\n,SD,0.7\n", "4:1", skip, "2 of mean 1.5"},
		{"id,y\na,1\nb,2\nc,6\nMean,3\nStd Dev,2.65\n", "5:1", skip, "3 of mean 3"},
		{"id,y\na,1\nb,2\nc,6\nMean,3\nSD,2.65\nlate,7\n", "5:1", skip, "4 of mean 4"},
		{"id,y\nTotal,7\na,3\nb,4\n", "2:1", skip, "2 of mean 3.5"},
		{"id,y\na,1\nb,2\nSubtotal,3\nc,6\nSubtotal,6\nGrand Total,9\n", "4:1", skip, "3 of mean 3"},
	} {
		file, o := contents(t, c.file), c.options
		setting := advice("header", o.Header)
		for key, value := range map[string]string{"decimal": o.Decimal, "quotes": o.Quotes, "totals": o.Totals} {
			if value != "" {
				setting = advice(key, value)
			}
		}
		if got := describe(file, Options{}); !strings.HasPrefix(got, "d.csv:"+c.place+": ") || !strings.Contains(got, setting) {
			t.Errorf("%q: got %s; want an error at %s that offers %s", c.file, got, c.place, setting)
		}
		if got := describe(file, o); got != c.want {
			t.Errorf("%q with %s: got %s; want %s", c.file, setting, got, c.want)
		}
	}
}

func TestLookalikesWithOneReadingAreRead(t *testing.T) {
	for file, want := range map[string]string{
		"y\n1.250\n2.750\n":                                 "2 of mean 2",
		"site,North\nyear,2020\n\nsite,y,z\na,1,2\n":        "1 of mean 1",
		"y,note\n1,\"wet,\nthen dry\"\n3,\",\"\n":           "2 of mean 2",
		"rating,y\naverage,1\ngood,2\naverage,3\n":          "3 of mean 2",
		"eclipse,y\ntotal,1\npartial,5\nnone,2\ntotal,4\n":  "4 of mean 3",
		"dose,y\nmin,1\nmid,2\nmax,3\n":                     "3 of mean 2",
		"site,y\nnorth,1\n,2\n,3\n":                         "3 of mean 2",
		"id,year,y\na,2020,1\nb,2020,3\n,2020,5\n":          "3 of mean 3",
		"The 5\" gauge\nid,y\na,1\n":                        "1 of mean 1",
		"id,y\nmean,1\nmedian,3\n":                          "2 of mean 2",
		"y,note,z\n1,\"Smith, John\"\n3,\"\na, b\nc\n\",\n": "2 of mean 2",
	} {
		if got := describe(file, Options{}); got != want {
			t.Errorf("%q: got %s; want %s", file, got, want)
		}
	}
}

func TestOptionsThatDoNotFitTheFileAreErrors(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		want    string
	}{
		{"appended.csv", Options{Header: 1}, "d.csv:82:6: row 81 has 3 cells"},
		{"\ny\n1\n", Options{Header: 1}, "d.csv:1: no row starts on this line"},
		{"y\n1.5\n", Options{Decimal: "comma"}, `"1.5" does not fit ` + "`read: {decimal: comma}`"},
		{"y\n0.125\n", Options{Decimal: "comma"}, "does not fit"},
	} {
		if got := describe(contents(t, c.file), c.options); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s; want %s", c.file, got, c.want)
		}
	}
}

func TestNAIsAGapUnlessItIsCalledALabel(t *testing.T) {
	for _, word := range []string{"NA", "#N/A", "NaN", "NULL", "."} {
		for _, na := range []string{"", "label"} {
			table, err := parseWith(strings.Replace(contents(t, "na-label.csv"), "NA", word, 1), Options{NA: na})
			if err != nil {
				t.Fatal(err)
			}
			labels, err := table.Columns[0].Labels()
			if refused := strings.Contains(fmt.Sprint(err), `d.csv:3:1: row 2, column "site": "`+word+`" marks a gap`); refused != (na == "") || !refused && labels[1] != word {
				t.Errorf("%s as a %s: got %q, %v", word, cmp.Or(na, "gap"), labels, err)
			}
		}
	}
}

func TestOneFileIsReadInEachWayThatIsAsked(t *testing.T) {
	var got []float64
	for _, decimal := range []string{"point", "comma"} {
		table, err := Read("testdata/de-thousands-tab.csv", Options{Decimal: decimal})
		if err != nil {
			t.Fatal(err)
		}
		defer runtime.KeepAlive(table)
		y, _ := table.Columns[1].Number(0)
		got = append(got, y)
	}
	if !slices.Equal(got, []float64{1.2, 1200}) {
		t.Errorf("got %v", got)
	}
}
