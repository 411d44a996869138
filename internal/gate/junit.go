package gate

import (
	"encoding/xml"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name `xml:"testsuite"`
	Name     string   `xml:"name,attr"`
	Tests    int      `xml:"tests,attr"`
	Failures int      `xml:"failures,attr"`
	// Errors is always 0, but Jenkins's schema requires it.
	Errors int         `xml:"errors,attr"`
	Cases  []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
}

// JUnit is the report as JUnit's XML, with a test case for each finding.
func (r *Report) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "runner compare", Failures: len(r.Failures())}
	if r.Likeness != Different {
		suite.Cases = append(suite.Cases, junitCase{Class: "runs", Name: "identical"})
	}
	for _, f := range r.findings() {
		c := junitCase{Class: f.Table, Name: describe(f, keyFields), Output: describe(f, resultFields)}
		if f.Verdict.Fails() {
			c.Failure = &junitFailure{c.Output}
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(suite, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

func describe(f Finding, fields []field[Finding]) string {
	var parts []string
	for _, field := range fields {
		if text := field.text(f); text != "" {
			parts = append(parts, field.name+" "+text)
		}
	}
	return strings.Join(parts, "; ")
}
