package formula

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/roadrunner/roadrunner/internal/spelling"
)

// habits are the spellings of Stan, R, BUGS and Python that users bring, with ours.
// The first group of a pattern, if it has one, is the place to point at.
var habits = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`\w+_l(?:pdf|pmf)\(`), "write a line such as y ~ normal(mu, sigma), or log_density(y, normal(mu, sigma)) for the log density of each row"},
	{regexp.MustCompile(`\w+_lc?cdf\(`), "write log_cdf(y, normal(mu, sigma)), or log_ccdf for the mass above y"},
	{regexp.MustCompile(`^\s*target\s*\+=`), "leave out `target +=`: a line without a ~ is added to the log density"},
	// The parser would read mu <- a as the condition mu < -a.
	{regexp.MustCompile(`^\s*[\w.\[\]]+\s*(<-\s|=[^=])`), "a line cannot assign; name the expression under `let`, as in let: {mu: a + b * x}"},
	{regexp.MustCompile(`[(,]\s*(\w+)\s*=[^=]`), "arguments have no names; give them in order, and compare with =="},
	{regexp.MustCompile(`\)\s*(T)\s*\[`), "leave out T[...] and give the parameter `lower` or `upper`; for data truncated at low, write the line log_density(y, normal(mu, sigma)) - log_ccdf(low, normal(mu, sigma))"},
	{regexp.MustCompile(`[^\d.](\.[*/^])`), "leave out the dot: *, / and ^ work row by row"},
	{regexp.MustCompile(`\b\d{4}-(?:0\d|1[0-2])-[0-3]\d\b`), `put a date in quotes, as in day >= "2024-03-31"; for arithmetic, put spaces around each minus`},
	{regexp.MustCompile(`%\*%`), "write dot([1, x1, x2], beta) for a linear predictor, or matmul(a, b)"},
	{regexp.MustCompile(`^\s*for\b[^~]*\bin\b`), noLoops},
}

const noLoops = "there are no loops: a line covers every row, as in y ~ normal(a[group] + b * x, sigma), lag(y) is the row before, and length(y) counts the rows"

// inQuotes matches a text, or a column's name in backticks.
const inQuotes = `"[^"]*"|'[^']*'|` + "`[^`]*`"

var quoted = regexp.MustCompile(inQuotes)

// checkHabits refuses an expression or line that is written in another language.
func checkHabits(text string, from source) error {
	text = blankQuotes(text)
	for _, habit := range habits {
		if at := habit.pattern.FindStringSubmatchIndex(text); at != nil {
			return from.blame(utf8.RuneCountInString(text[:at[len(at)-2]]), habit.advice)
		}
	}
	return nil
}

// synonyms holds what to write for names that other languages have.
var synonyms = map[string]string{
	"N": "normal(mu, sigma)", "gaussian": "normal(mu, sigma)", "dnorm": "normal(mu, sigma), with the standard deviation and not the precision",
	"t": "student_t(nu, mu, sigma)", "flat": "no line, since a parameter without one has a flat prior",
	"mvnormal": "multi_normal(mean, covariance)", "lkj_corr_cholesky": "R ~ lkj_corr(eta), and cholesky_decompose(R) for its factor",

	"ln": "log(x)", "inv": "1 / x", "pi": "pi, without brackets", "ifelse": "a ? b : c", "if_else": "a ? b : c", "where": "a ? b : c",
	"sigmoid": "inv_logit(x)", "expit": "inv_logit(x)", "plogis": "inv_logit(x)", "pnorm": "Phi(x)",
	"dot_product": "dot(x, y)", "scale": "(x - mean(x)) / sd(x)", "var": "variance(x)", "len": "length(x)",
	"nlevels": "levels(x)", "nunique": "levels(x)", "n_distinct": "levels(x)", "cumulative_sum": "cumsum(x)",
	"chol": "cholesky_decompose(m)", "cholesky": "cholesky_decompose(m)", "diag": "diagonal(m) or diag_matrix(x)", "cov_exp_quad": "gp_exp_quad_cov(x, sigma, length_scale)",
	"c": "a list, [1, 2, 3]", "rep_vector": "the single number, which goes with every row",
}

// hint ends a message about an unknown function or distribution.
func hint(name string, known []string) string {
	if ours, ok := synonyms[name]; ok {
		return "write " + ours
	}
	if nearest, ok := spelling.Nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose one of " + strings.Join(known, ", ")
}
