package experiments

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// validator returns a function that checks YAML text against the schema, with an independent validator.
func validator(t *testing.T) func(text string) error {
	text, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("schema.json")
	return func(text string) error {
		var experiment any
		if err := yaml.Load([]byte(text), &experiment); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(experiment)
	}
}

func TestSchemaAcceptsTheBuiltins(t *testing.T) {
	validate := validator(t)
	for _, name := range builtinNames() {
		if err := validate(string(builtinFile(name + extension))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSchemaAgreesWithLoadOnTheExamples(t *testing.T) {
	validate := validator(t)
	paths, _ := filepath.Glob(filepath.Join(testenv.Path(t, "examples"), "*.yaml"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		_, loading := Load(path)
		if validating := validate(string(text)); (loading == nil) != (validating == nil) {
			t.Errorf("%s: Load gives %v, but the schema gives %v", path, loading, validating)
		}
	}
}

func TestSchemaCatchesMistakes(t *testing.T) {
	validate, table := validator(t), string(builtinFile("table.yaml"))
	for right, wrong := range map[string]string{
		"seed: 1":              "sede: 1",
		"replicates: 1000":     "replicats: 1000",
		"iterations: 1000":     "iterations: 0",
		"burn_in: 100":         "burn_in: 0.5",
		"kind: normal_mixture": "kind: normal_mix",
		"weight: 0.5, mean: m": "mean: m",
		"adapt_after: 100":     "adapt: 100",
		"raptor: {}":           "raptor: {reassign: true}",
		"rapt: {}":             "rapid: {}",
		"kind: roadrunner,":    "kind: am,",
		"baseline: rapt":       "against: rapt",
	} {
		if validate(strings.Replace(table, right, wrong, 1)) == nil {
			t.Errorf("%q passes in place of %q", wrong, right)
		}
	}
}

func TestReferenceExplainsEverySetting(t *testing.T) {
	page := Reference()
	for _, want := range []string{"| `seed` | whole number | `1` |", "### `roadrunner`", "| `components.N.weight` | number | required |", "| `keep.thin` |"} {
		if !strings.Contains(page, want) {
			t.Errorf("the reference lacks %q", want)
		}
	}
	for line := range strings.Lines(page) {
		if strings.HasSuffix(line, "|  |\n") {
			t.Errorf("this setting has no help tag: %s", line)
		}
	}
}
