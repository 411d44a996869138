package formula

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

func init() {
	functions["column"] = function{"name", 1, 1, (*compiler).namedColumn}
	functions["columns"] = function{"first, last", 2, 2, (*compiler).columnsBetween}
	functions["levels"] = function{"labels, ...", 1, math.MaxInt, (*compiler).countGroups}
	functions["group"] = function{"labels, ...", 1, math.MaxInt, (*compiler).numberGroups}
}

func (s *script) columnNames() (names []string) {
	if s.table != nil {
		for _, column := range s.table.Columns {
			names = append(names, column.Name)
		}
	}
	return names
}

func (c *compiler) column(column *datafile.Column) value {
	c.checkGaps(column)
	c.readsData = true
	return value{column: column}
}

func (c *compiler) namedColumn(at ast.Node, args []value) value {
	if args[0].text == nil || c.table == nil {
		panic(c.mistakef(at, `column takes the name of a column of the data file in quotes, as in column("mom iq")`))
	}
	column, err := c.table.Column(*args[0].text)
	if err != nil {
		panic(c.mistakef(at, "%v", err))
	}
	return c.column(column)
}

// columnsBetween lists two columns and those that lie between them in the file.
func (c *compiler) columnsBetween(at ast.Node, args []value) (list value) {
	var ends [2]int
	for i, v := range args {
		if v.column == nil || v.picked != nil {
			panic(c.mistakef(v.at, "columns takes two columns of the data file, as in columns(x1, x20)"))
		}
		ends[i] = slices.Index(c.table.Columns, v.column)
	}
	if ends[0] > ends[1] {
		panic(c.mistakef(at, "%s comes after %s in the file; give the first column first", format(args[0].at), format(args[1].at)))
	}
	for _, column := range c.table.Columns[ends[0] : ends[1]+1] {
		list.items = append(list.items, value{column: column, at: at})
	}
	return list
}

// rowsOf lists the rows of the file that a value of cells holds.
func (c *compiler) rowsOf(v value) []int {
	if v.picked != nil {
		return v.picked
	}
	return graph.Span(0, c.rows)
}

// cells reads cells as numbers.
func (c *compiler) cells(v value) *graph.Node {
	if c.columns[v.column] == nil {
		numbers, err := c.readNumbers(v.column)
		if len(numbers) < c.rows {
			panic(c.notNumbers(v, len(numbers), err))
		}
		c.columns[v.column] = c.g.Vector(numbers[:c.rows])
	}
	if v.picked != nil {
		return c.g.Select(c.columns[v.column], v.picked)
	}
	return c.columns[v.column]
}

// otherDate matches a date in a form that is not read.
var otherDate = regexp.MustCompile(`^\d{1,4}[./ -](\d{1,2}|\pL{3,9}\.?)[./ -]\d{1,4}\b`)

// notNumbers adds to the error of a column's row what to do with gaps, dates and labels.
func (c *compiler) notNumbers(v value, row int, err error) mistake {
	if v.column.IsGap(row) {
		return c.mistakef(v.at, "%v; `missing: drop` leaves out the rows with gaps", err)
	}
	if first := v.column.Text(0); c.labelled(v) && first != "" && !v.column.HoldsDates() {
		if otherDate.MatchString(first) {
			return c.mistakef(v.at, "%v. If the column holds dates, write them as 2024-03-31, and they count in days", err)
		}
		return c.mistakef(v.at, "%v. If the column holds labels, write (%s == %q) for 0 or 1, or effect[%[2]s] for an entry each", err, datafile.Key(v.column.Name), first)
	}
	return c.mistakef(v.at, "%v", err)
}

// labelled reports whether v is cells of a column that starts without a single
// number. One with some numbers more likely has a slip in it.
func (c *compiler) labelled(v value) bool {
	if v.column == nil {
		return false
	} else if c.fitted != nil {
		return c.fitted.table != nil && c.fitted.labelled(value{column: c.fitted.table.Find(v.column.Name)})
	}
	const start = 100
	for row := range min(c.rows, start) {
		if _, err := v.column.Number(row); err == nil {
			return false
		}
	}
	return true
}

func (c *compiler) labels(v value) []string {
	labels, err := v.column.Labels()
	if err != nil && v.column.HasGap() {
		panic(c.mistakef(v.at, "%v; `missing: drop` leaves out the rows with gaps", err))
	} else if err != nil {
		panic(c.mistakef(v.at, "%v", err))
	}
	return labels
}

// groups numbers the distinct values from 1 up: numbers by size, and labels by
// alphabet. A column's numbering holds for all of the file.
func (c *compiler) groups(v value) *graph.Node {
	if c.fitted != nil {
		return c.fittedGroups(v)
	}
	if v.column == nil {
		x := c.numbers(v)
		if x.Level != graph.Constant {
			panic(c.mistakef(v.at, "groups must come from the data file, not from parameters or simulated columns"))
		}
		c.finite(v)
		return c.g.Vector(ranks(x.Values, cmp.Compare))
	}
	if numbers, err := v.column.Numbers(); err == nil {
		return c.g.Select(c.g.Vector(ranks(numbers, cmp.Compare)), c.rowsOf(v))
	}
	return c.g.Select(c.g.Vector(ranks(c.labels(v), byAlphabet)), c.rowsOf(v))
}

func byAlphabet(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

// sharedGroups numbers the groups of several columns together. It returns the numbers of the first column, and the names of all.
func (c *compiler) sharedGroups(columns []value) (numbers *graph.Node, names []string) {
	var codes []float64
	var texts []string
	for _, v := range columns {
		if v.column == nil {
			panic(c.mistakef(v.at, "only columns of the data file can share their groups"))
		}
		read, _ := v.column.Numbers() // They stop short at a text.
		codes, texts = append(codes, read...), append(texts, c.labels(v)...)
	}
	places := ranks(texts, byAlphabet)
	if len(codes) == len(texts) {
		places = ranks(codes, cmp.Compare)
	}
	all := c.g.Vector(places)
	names = namesByNumber(all, func(row int) string { return texts[row] })
	for i, name := range names[1:] {
		if strings.EqualFold(name, names[i]) {
			panic(c.mistakef(columns[0].at, "%q looks like another spelling of %q; write them alike in all these columns", name, names[i]))
		}
	}
	return c.g.Select(all, c.rowsOf(columns[0])), names
}

// countGroups compiles levels(v, ...).
func (c *compiler) countGroups(_ ast.Node, args []value) value {
	if len(args) > 1 {
		_, names := c.sharedGroups(args)
		return value{node: c.g.Number(float64(len(names)))}
	}
	return value{node: c.g.Number(c.groups(args[0]).Bounds.High)}
}

// ranks returns each item's place, from 1, among the distinct items.
func ranks[T comparable](items []T, compare func(a, b T) int) []float64 {
	places := map[T]float64{}
	for _, item := range items {
		places[item] = 0
	}
	for i, item := range slices.SortedFunc(maps.Keys(places), compare) {
		places[item] = float64(i + 1)
	}
	ranked := make([]float64, len(items))
	for i, item := range items {
		ranked[i] = places[item]
	}
	return ranked
}

// matches returns 1 where v is the text, and 0 elsewhere.
func (c *compiler) matches(v value, text string) *graph.Node {
	if v.text != nil {
		return c.g.Number(float64(expression.Truth(*v.text == text)))
	}
	if v.column == nil {
		panic(c.mistakef(v.at, "the text %q can be compared only with a text or a column", text))
	}
	labels := c.labels(v)
	if c.fitted != nil {
		// A label that the fit never saw is more likely misspelt than one more that is not the text.
		c.fittedGroups(v)
	} else if !slices.Contains(labels, text) {
		distinct := slices.Compact(slices.Sorted(slices.Values(labels)))
		panic(c.mistakef(v.at, "the column %q never holds %q; %s", v.column.Name, text, spelling.Hint(text, distinct)))
	}
	var truths []float64
	for _, row := range c.rowsOf(v) {
		truths = append(truths, float64(expression.Truth(labels[row] == text)))
	}
	return c.g.Vector(truths)
}
