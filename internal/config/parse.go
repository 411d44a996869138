package config

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of an experiment file.
const (
	// MaxFileSize is the most bytes that a file may have.
	MaxFileSize = 8 << 20
	maxValues   = 2_000_000 // with every alias written out
	maxDepth    = 64
)

// A Source is YAML text, and where it came from.
type Source struct {
	// Name is what errors call the source.
	Name string
	// Folder is put in front of the relative paths in it. It ends with a separator.
	Folder string
	// Flag marks text from the command line, whose errors need no line and column.
	Flag bool
	Text string
}

// line returns the line with the given number, from 1.
func (s *Source) line(number int) string {
	for line := range strings.Lines(s.Text) {
		if number--; number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// Decoded returns the text as YAML is to read it.
func (s *Source) Decoded() (string, error) {
	// Nop leaves it to the YAML library to place a byte that is not UTF-8.
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), s.Text)
	// Text pasted from a page has no-break spaces, which look like spaces and are letters to YAML.
	return strings.ReplaceAll(text, "\u00a0", " "), err
}

// Parse reads the one YAML document in source. Its error is an [*Error].
func Parse(source Source) (Node, error) {
	start := position{&source, 1, 1}
	if len(source.Text) > MaxFileSize {
		return Node{}, start.errorf("the file is larger than the limit of %d MiB; use a grid for many cases, and a data file for data", MaxFileSize>>20)
	}
	var err error
	if source.Text, err = source.Decoded(); err != nil {
		return Node{}, start.errorf("this is not text (%v); save the file as UTF-8", err)
	}
	document, err := source.document()
	if err != nil {
		return Node{}, err
	}
	if document == nil {
		return Node{value: &tree{position: start, shape: blank}}, nil
	}
	b := builder{source: &source, anchored: map[*yaml.Node]anchored{}}
	root, err := b.build(document, false)
	return Node{value: root}, err
}

// version12 matches a directive that the YAML library refuses. It only finds the
// structure of a file for us, and that is the same under either version.
var version12 = regexp.MustCompile(`(?m)^(%YAML[ \t]+)1\.2\b`)

// document returns the content of the only document that has any, or nil.
func (s *Source) document() (*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(version12.ReplaceAllString(s.Text, "${1}1.1")))
	if err != nil {
		return nil, err
	}
	var found *yaml.Node
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return nil, s.syntaxError(err)
		}
		switch content := document.Content[0]; {
		case content.Tag == "!!null" && content.Value == "":
		case found != nil:
			return nil, position{s, document.Line, document.Column}.errorf("a second YAML document starts here; put each experiment in a file of its own")
		default:
			found = content
		}
	}
}

const quoteAdvice = `put the whole expression in quotes, as in "d == 2 ? 1 : 0"`

// syntaxError words the YAML library's error for someone who is no expert in YAML.
func (s *Source) syntaxError(err error) error {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return position{s, 1, 1}.errorf("this is not valid YAML: %v", err)
	}
	at := position{s, syntax.Mark.Line, syntax.Mark.Column}
	if syntax.Stage == yaml.ReaderStage {
		before := s.Text[:min(syntax.Mark.Index, len(s.Text))]
		at.line, at.column = 1+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')
		return at.errorf("this is not text in UTF-8 (%s); save the file as UTF-8", syntax.Message)
	}
	at.line, at.column = max(at.line, 1), max(at.column, 1)
	line := s.line(at.line)
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	unclosed := strings.Contains(syntax.ContextMsg, "flow") || strings.Contains(syntax.ContextMsg, "quoted")
	switch {
	case strings.Contains(indentation, "\t"):
		return at.errorf("YAML allows no tab in indentation; indent with spaces")
	case strings.HasPrefix(line, "```"):
		return at.errorf("this is a fence from Markdown; remove the lines that start with ```")
	case strings.HasPrefix(line, "%"), strings.HasPrefix(s.Text, "%") && !strings.Contains(s.Text, "\n---"):
		return at.errorf("YAML cannot read a line that starts with %% (%s); write %%YAML 1.2 with --- on the next line, or start a comment with #", syntax.Message)
	case strings.Contains(syntax.Message, "unknown anchor"):
		return at.errorf("%s; define it with & further up", syntax.Message)
	case strings.Contains(syntax.Message, "max depth"):
		return at.tooDeep()
	case unclosed && syntax.ContextMark.Line > 0 && (syntax.ContextMark.Line != at.line || at.column > len(line)):
		opened := position{s, syntax.ContextMark.Line, syntax.ContextMark.Column}
		return opened.errorf("this bracket or quote is not closed by line %d (%s); close it, and put expressions inside brackets in quotes", at.line, syntax.Message)
	case unclosed || strings.ContainsAny(line, "?*("):
		return at.errorf("YAML cannot read this (%s); if it is part of an expression, %s", syntax.Message, quoteAdvice)
	default:
		return at.errorf("YAML cannot read this (%s); check the indentation, put a space after each key's colon, and quote text that holds a colon", syntax.Message)
	}
}
