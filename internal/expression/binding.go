package expression

import (
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// An operand is the text since the last bracket, comma, and, or, ? or : at one depth of brackets.
type operand struct {
	// compared is set after a comparison, and negated from a not until the next + or - between terms.
	compared, negated bool
}

// checkBinding refuses the operators that the parser would group otherwise than Stan
// does, or that Stan, R and Python group in different ways. The source must parse.
func checkBinding(source string) error {
	tokens, _ := lexer.Lex(file.NewSource(source))
	open, previous := []operand{{}}, lexer.Token{Kind: lexer.Operator}
	for _, token := range tokens {
		switch {
		case token.Is(lexer.Bracket, "(", "[", "{"):
			open = append(open, operand{})
		case token.Is(lexer.Bracket):
			open = open[:len(open)-1]
		case token.Is(lexer.Operator):
			if advice := open[len(open)-1].take(token.Value, previous); advice != "" {
				return &Error{token.From, advice}
			}
		}
		previous = token
	}
	return nil
}

// take notes an operator, and returns what is wrong with it, if anything.
func (o *operand) take(operator string, previous lexer.Token) (advice string) {
	_, logical := decidedBy[operator]
	switch compares := comparisons[operator] != nil; {
	case operator == "|":
		return "| is not an operator; write `or`, or a comma between arguments"
	case operator == ":" && previous.Is(lexer.Operator, "?"):
		return "a value is missing between ? and :; write a ? b : c"
	case compares && o.compared:
		return "comparisons cannot be chained, since Stan reads a < b < c as (a < b) < c; write a < b and b < c, or add brackets"
	case o.negated && (compares || operator == "*" || operator == "/" || operator == "%"):
		return "it is unclear how far the negation before this reaches; write not (a " + operator + " b), or (not a) " + operator + " b for what Stan means by !a " + operator + " b"
	case compares:
		o.compared = true
	case operator == "!" || operator == "not":
		o.negated = true
	case operator == "+" || operator == "-":
		o.negated = o.negated && previous.Is(lexer.Operator)
	case logical || operator == "," || operator == "?" || operator == ":":
		*o = operand{}
	}
	return ""
}
