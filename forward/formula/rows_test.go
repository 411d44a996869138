package formula

import (
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
)

func TestRowsWithGapsAreDroppedAsIfTheFileLackedThem(t *testing.T) {
	const gappy = "site,x.a,w,z,y,sd,note\na,1,2,0,3,,\nb,NA,1,0,4,1,ok\n,2,1,0,5,1,\nc,3,5,1,,1,\nd,4,,1,2,1,\ne,5,1,?,1,1,\nf,6,7,1,8,,\na,7,1,1,9,1,\n"
	const clean = "site,x.a,w,z,y\na,1,2,0,3\nf,6,7,1,8\na,7,1,1,9\n"
	const model = `parameters: {a: {size: levels(site)}, b: {upper: 10 * mean(y)}}
let: {which: '"z"'}
density: ['y ~ normal(a[site] + b * dot(columns(x.a, w), [1, 2]) + column(which), sd(y))']`
	dropped, want := build(t, gappy, model+"\nmissing: drop"), build(t, clean, model)
	if got, want := evaluate(open(t, dropped, 0, 1), 1, 2, 3), evaluate(open(t, want, 0, 1), 1, 2, 3); got != want {
		t.Errorf("the log density is %v, and %v on the clean file", got, want)
	}
	if got := forward.LabelsOf(dropped); !slices.Equal(got, []string{"a", "f", ""}) {
		t.Errorf("the labels are %q", got)
	}
	if notes := dropped.(forward.Noting).Notes(); len(notes) != 1 || !strings.Contains(notes[0], "5 of the 8 rows") || !strings.Contains(notes[0], `"site", "x.a", "w", "z", "y".`) {
		t.Errorf("the notes are %q", notes)
	}
}

func TestDatesCountInDaysFromTheEarliest(t *testing.T) {
	target := build(t, "start,end,born\n2024-02-28,2024-03-01 12:00:00,1950-01-01\n2024-02-27,2025-02-27T01:00+01:00,1960-01-01\n",
		`parameters: {a: {}}
density: ['a * sum(start + 10 * (end - start) * (end > "2024-12-31")) + end[1]']`)
	if got := evaluate(open(t, target, 0, 1), 1); got != 1+3660+3.5 {
		t.Errorf("got %v", got)
	}
	if notes := target.(forward.Noting).Notes(); len(notes) != 2 || !strings.Contains(notes[0], "day 0 is 2024-02-27") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestADateThatStandsAloneIsNoSubtraction(t *testing.T) {
	target := build(t, "day\n2024-10-11\n2024-10-21\n", `parameters: {a: {}}
let: {cut: 2024-10-15}
ode: {time: day, start: "2024-10-10", states: {x: {initial: 0, rate: a}}}
density: ['100 * cut + sum(x)']`)
	if got := evaluate(open(t, target, 0, 1), 1); !near(got, 400+1+11, 1e-9) {
		t.Errorf("got %v", got)
	}
}

func TestMistakesInGapsAndDates(t *testing.T) {
	const model = "data: d.csv\nparameters: {a: {}}\ndensity: ['y ~ normal(a * x, 1)']\n"
	for _, c := range []struct{ csv, settings, want string }{
		{"x,y\n1,2\n,3\n", "", "`missing: drop` leaves out"},
		{"x,y\n1,\n,3\n", "missing: drop", "leaves no row"},
		{"x,y\n1,2\n,3\n3,4\n", "missing: drop\nrows: 3", "only 2 rows without a gap"},
		{"x,y\n1,2\n,3\n3,4 kg\n", "missing: drop", `d.csv:4:3: row 3, column "y": "4 kg"`},
		{"x,y\n2024-01-31,2\n2024-02-31,3\n", "", `row 2, column "x": "2024-02-31" is not a date`},
		{"x,y\n2024-01-31,2\n", "derived: {late: a * (x > 2024-10-15)}", "put a date in quotes"},
		{"x,y\n1/2/2024,2\n3/2/2024,3\n", "", "write them as 2024-03-31"},
	} {
		if _, err := read(withData(t, c.csv), model+c.settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %q: %v; want an error with %q", c.csv, c.settings, err, c.want)
		}
	}
}
