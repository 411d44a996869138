package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryFileOfTheCorpusLoads(t *testing.T) {
	posteriors, err := load(".", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range posteriors {
		if err := p.findData(); err != nil && !p.SharedData {
			t.Errorf("%s: %v", p.name, err)
		}
	}
}

func loadText(t *testing.T, text string) ([]*posterior, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "set"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "set", "one.yaml"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return load(root, []string{"set"})
}

const normals = "model: {kind: formula, parameters: {x: {size: 2}}, density: ['x ~ normal([0, 10], 2)']}\n"

func TestARunIsRightOnlyAgainstTheTrueReference(t *testing.T) {
	const improper = "model: {kind: formula, parameters: {x: {}}, density: [0 * x]}\n"
	const anneal = "model: {kind: formula, parameters: {x: {}}, density: [3 - x^2]}\nanneal: {iterations: 1000}\n"
	for _, c := range []struct {
		file string
		want verdict
		met  bool
	}{
		{normals + "reference: {x: {mean: [0, 10], sd: 2}}", right, true},
		{normals + "reference: {x: {mean: [0, 10.6], sd: 2}}", silent, false},
		{normals + "reference: {x: {mean: [0, 10], sd: [2.8, 2]}}", silent, false},
		{normals + "reference: {'x[2]': {q25: 8.65, median: 10, q75: 11.35}}", right, true},
		{normals + "reference: {'x[2]': {q25: 8, median: 10, q75: 12}}", silent, false},
		{normals + "expect: right_or_loud\nreference: {x: {mean: 0, sd: 2}}", silent, false},
		{normals + "expect: failure", silent, false},
		{improper + "expect: failure", loud, true},
		{improper + "expect: right_or_loud\nreference: {x: {mean: 0, sd: 2}}", loud, true},
		{improper + "reference: {x: {mean: 0, sd: 2}}", loud, false},
		{"model: {kind: misspelt}\nexpect: failure", loud, false},
		{anneal + "maximum: 3", right, true},
		{anneal + "maximum: 4", silent, false},
	} {
		posteriors, err := loadText(t, c.file)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		err = study{mode: "race", seeds: 1, verbose: true, changes: shorter(posteriors[0])}.report(&out, posteriors)
		if want := fmt.Sprintf("seed 0: %s,", verdictNames[c.want]); !strings.Contains(out.String(), want) || (err == nil) != c.met {
			t.Errorf("%s\ngave %v; want %q, and the expectation met: %t\n%s", c.file, err, want, c.met, &out)
		}
	}
}

func shorter(p *posterior) []string {
	if p.Anneal != nil {
		return nil
	}
	return []string{"sample.iterations=3000"}
}

func TestAReferenceThatWouldJudgeNothingIsAnError(t *testing.T) {
	for _, reference := range []string{
		"",
		"referense: {x: {mean: 0, sd: 2}}",
		"reference: {x: {mean: 0}}",
		"reference: {y: {mean: 0, sd: 2}}",
		"reference: {x: {mean: [0, 10, 20], sd: 2}}",
	} {
		posteriors, err := loadText(t, normals+reference)
		if err == nil {
			_, err = study{mode: "race", changes: shorter(posteriors[0])}.run(posteriors[0], 1)
		}
		if err == nil {
			t.Errorf("%q was accepted", reference)
		}
	}
}

func TestANullIsWrongAndAWarningIsToldApart(t *testing.T) {
	r := result{messages: "note: something\nwarning: chains disagree\n"}
	r.centre.raise("x", math.NaN(), 0, 1)
	r.centre.raise("y", 0, 0, 1)
	if got := r.verdict(); got != warned {
		t.Errorf("got %s", verdictNames[got])
	}
}
