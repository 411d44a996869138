package sheet

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// How many characters and rows of small print fit on a page.
const latexWidth, latexRows = 130, 32

// LaTeX writes the sheets as a whole document that pdflatex compiles.
func LaTeX(sheets []Sheet) string {
	var b strings.Builder
	b.WriteString(`\documentclass{article}
\usepackage[a4paper,landscape,margin=2cm]{geometry}
\usepackage{booktabs}
\setlength{\parindent}{0pt}
\begin{document}
\small
`)
	for _, s := range Fold(Printed(sheets), latexWidth) {
		s.latex(&b)
	}
	b.WriteString("\n\\end{document}\n")
	return b.String()
}

var latexAlignments = map[Style]string{Words: "l", Numbers: "r", Errors: `@{\,}l`}

// latex writes a tabular for each page. A longtable would need a second run to line up its header.
func (s Sheet) latex(b *strings.Builder) {
	b.WriteString("\n\\bigskip\n")
	if s.Title != "" {
		fmt.Fprintf(b, "\\textbf{%s}\\par\\nopagebreak\\medskip\n", latexText(s.Title))
	}
	for rows := range slices.Chunk(s.Rows, latexRows) {
		s.latexTabular(b, rows)
	}
	for _, note := range s.Notes {
		b.WriteString(latexText(note) + "\\par\n")
	}
}

func (s Sheet) latexTabular(b *strings.Builder, rows [][]Cell) {
	b.WriteString("\\begin{tabular}{")
	for _, c := range s.Columns {
		b.WriteString(latexAlignments[c.Style])
	}
	b.WriteString("}\n" + s.latexHeader())
	for _, row := range rows {
		entries := make([]string, len(row))
		for i, c := range row {
			entries[i] = latexText(c.Text)
			if s.Columns[i].Style != Words {
				entries[i] = strings.ReplaceAll(entries[i], "{-}", "$-$")
			}
			if c.Strong {
				entries[i] = `\textbf{` + entries[i] + "}"
			}
		}
		b.WriteString(strings.Join(entries, " & ") + " \\\\\n")
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\\par\\medskip\n")
}

func (s Sheet) latexHeader() string {
	var header strings.Builder
	for _, spans := range s.Header() {
		entries := make([]string, len(spans))
		for i, span := range spans {
			if entries[i] = latexText(span.Heading); span.Len > 1 {
				entries[i] = fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, span.Len, entries[i])
			}
		}
		header.WriteString(strings.Join(entries, " & ") + " \\\\\n")
	}
	return "\\toprule\n" + header.String() + "\\midrule\n"
}

// latexSpellings covers what TeX would read as markup or join in a ligature,
// and the letters and signs beyond ASCII that its standard fonts have.
var latexSpellings = map[rune]string{
	'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`, '\\': `$\backslash$`,
	'~': `\~{}`, '^': `\^{}`, '<': `$<$`, '>': `$>$`, '|': `$|$`, '"': `\texttt{"}`, '`': "\\`{}", '\'': `{'}`,
	'[': `{[}`, '*': `{*}`, '-': `{-}`, '–': `{--}`, '—': `{---}`, '’': `{'}`,
	'±': `$\pm$`, '†': `$^\dagger$`, '×': `$\times$`, '−': `$-$`, '≤': `$\le$`, '≥': `$\ge$`, '∞': `$\infty$`, '°': `$^\circ$`, '²': `$^2$`, 'µ': `$\mu$`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
	'α': `$\alpha$`, 'β': `$\beta$`, 'γ': `$\gamma$`, 'δ': `$\delta$`, 'ε': `$\varepsilon$`, 'ζ': `$\zeta$`,
	'η': `$\eta$`, 'θ': `$\theta$`, 'ι': `$\iota$`, 'κ': `$\kappa$`, 'λ': `$\lambda$`, 'μ': `$\mu$`,
	'ν': `$\nu$`, 'ξ': `$\xi$`, 'π': `$\pi$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`, 'τ': `$\tau$`,
	'υ': `$\upsilon$`, 'φ': `$\varphi$`, 'χ': `$\chi$`, 'ψ': `$\psi$`, 'ω': `$\omega$`,
	'Γ': `$\Gamma$`, 'Δ': `$\Delta$`, 'Θ': `$\Theta$`, 'Λ': `$\Lambda$`, 'Ξ': `$\Xi$`,
	'Π': `$\Pi$`, 'Σ': `$\Sigma$`, 'Φ': `$\Phi$`, 'Ψ': `$\Psi$`, 'Ω': `$\Omega$`,
}

var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u",
	'\u0307': ".", '\u0308': `"`, '\u030a': "r", '\u030b': "H", '\u030c': "v", '\u0327': "c",
}

// latexText gives a character that pdflatex would stop at as its code point.
func latexText(text string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(Printable(text)) {
		switch parts := []rune(norm.NFD.String(string(r))); {
		case latexSpellings[r] != "":
			b.WriteString(latexSpellings[r])
		case r < 0x80:
			b.WriteRune(r)
		case len(parts) == 2 && parts[0] < 0x80 && latexAccents[parts[1]] != "":
			fmt.Fprintf(&b, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&b, "{[}%U]", r)
		}
	}
	return b.String()
}
