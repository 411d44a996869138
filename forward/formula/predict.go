package formula

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A forecast is the lines about the data's rows, compiled for those of the file under `predict`.
type forecast struct {
	*compiler
	inputs *compiled
	lines  []dataLine
	// dropped counts the rows that are left out for their gaps.
	dropped int
}

// checkPredict compiles the forecast once, so that its mistakes come before any chain runs.
func (t *target) checkPredict() error {
	if t.Predict == "" {
		return nil
	} else if t.outside != nil {
		return setting.Errorf("predict", "cannot go with `outside`, whose vectors are those of the fitted rows; let the simulator give the new rows too, and list them under `derived`")
	}
	f, err := t.forecast()
	if err != nil {
		return err
	}
	if t.predicted = len(f.lines) * f.rows; f.dropped > 0 {
		t.notes = append(t.notes, fmt.Sprintf("%d of the %d rows of %s have gaps, and get no prediction.", f.dropped, f.dropped+f.rows, filepath.Base(string(t.Predict))))
	}
	return nil
}

func (t *target) forecast() (*forecast, error) {
	whole, err := datafile.Read(string(t.Predict), t.Read)
	if err != nil {
		return nil, setting.At("predict", err)
	}
	fitted, inputs := t.begin(window{})
	fitted.values = map[ast.Node]value{}
	var lines []dataLine
	if err := attempt(func() { lines = fitted.dataLines(func(u rowUse) bool { return u.drawable }) }); err != nil {
		return nil, err
	}
	if lines = slices.DeleteFunc(lines, func(l dataLine) bool { return l.rows != t.rows || l.rows == 1 }); len(lines) == 0 {
		return nil, setting.Errorf("predict", "needs a line such as y ~ normal(mu, sigma), which gives each row of the data a distribution of one variable")
	}
	// Which columns the predictions need shows only as they are compiled.
	for table := whole; ; {
		f := &forecast{compiler: fitted.onto(table), inputs: inputs, lines: slices.Clone(lines), dropped: whole.Rows() - table.Rows()}
		err := attempt(f.compileLines)
		gap, met := errors.AsType[gapIn](err)
		if err == nil && f.rows == t.rows {
			// With a row less, what has an entry for each fitted row cannot pass for one of the new rows.
			shorter := &forecast{compiler: fitted.onto(table), lines: slices.Clone(lines)}
			shorter.rows--
			if attempt(shorter.compileLines) != nil {
				return nil, setting.Errorf("predict", "has new rows, but the model has a parameter or a list with an entry for each fitted row; pick its entries by a column, as in a[site]")
			}
		}
		if !met {
			return f, t.inPredicting(err)
		}
		if table = table.Complete([]*datafile.Column{gap.Column}); table.Rows() == 0 {
			return nil, setting.Errorf("predict", "every row has a gap in a column that the predictions need, such as %q; fill them in", gap.Name)
		}
	}
}

// inPredicting says that a mistake in an expression concerns the new rows.
func (t *target) inPredicting(err error) error {
	if blame, ok := errors.AsType[*setting.Error](err); ok {
		return &setting.Error{Path: blame.Path, Err: fmt.Errorf("%w (in predicting the rows of %s)", blame.Err, t.Predict)}
	}
	return err
}

// gapIn stops the compiling of a forecast at a column whose rows with gaps are to be dropped.
type gapIn struct{ *datafile.Column }

func (g gapIn) Error() string { return fmt.Sprintf("the column %q has a gap", g.Name) }

// onto returns a compiler for the rows of another table, on the same graph and parameters.
func (c *compiler) onto(table *datafile.Table) *compiler {
	model, s := *c.Model, *c.script
	model.Data, s.Model, s.table, s.rows = c.Predict, &model, table, table.Rows()
	next := s.newCompiler(nil)
	next.g, next.fitted, next.unknown = c.g, c, c.unknown
	return next
}

func (f *forecast) compileLines() {
	for i := range f.lines {
		l := &f.lines[i]
		law := f.law(l.line.law)
		// The log density of a column that is not known checks the arguments alone.
		l.logDensity = law.logDensity(f.compiler, value{node: graph.Input(f.rows, graph.PerBlock, graph.Reals), at: l.value})
		if l.logDensity.law = law; l.rows != f.rows {
			panic(f.mistakef(l.line.law, "this has %d rows, not %d; what has an entry for each fitted row cannot serve new ones", l.rows, f.rows))
		}
		f.open(l.invalid)
	}
	for i := range f.lines {
		l := &f.lines[i]
		// The file need not hold what it is to predict.
		l.left = nil
		c := f.fitted.onto(f.table)
		_ = attempt(func() { l.left = c.observedAs(c.compile(l.value)) })
	}
}

// observedAs returns the numbers of a value left of a ~. Those of texts are their categories.
func (c *compiler) observedAs(v value) *graph.Node {
	if c.labelled(v) && !v.column.HoldsDates() {
		return c.groups(v)
	}
	return c.numbers(v)
}

// Predict implements [forward.Rowwise].
func (r *rowwise) Predict(ctx context.Context, draws [][]float64, use func(forward.Row, []float64)) error {
	f, err := r.target.forecast()
	if err != nil {
		return err
	}
	p, err := r.newPass(f.compiler, f.inputs, draws)
	for i := 0; i < len(f.lines) && err == nil; i++ {
		l := f.lines[i]
		err = p.replicate(ctx, l, graph.Span(0, l.rows), func(index int, values []float64) {
			row := f.row(l, p.rows[index])
			if row.Observed = p.known(l.left, index); math.IsInf(row.Observed, 0) {
				row.Observed = math.NaN()
			}
			use(row, values)
		})
	}
	return err
}
