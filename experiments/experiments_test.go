package experiments

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestBuiltinsAndTheirCopiesLoad(t *testing.T) {
	for _, builtin := range Builtins() {
		t.Run(builtin.Name, func(t *testing.T) {
			original, err := Load(builtin.Name)
			if err != nil {
				t.Fatal(err)
			}
			if original.Name != builtin.Name || builtin.Description == "" || !original.Builtin {
				t.Errorf("the built-in is %+v, with the description %q", original, builtin.Description)
			}
			paths, err := Copy(builtin.Name, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			copied, err := Load(paths[0])
			if err != nil {
				t.Fatal(err)
			}
			if copied.Builtin || !reflect.DeepEqual(copied.Plan.Stages(), original.Plan.Stages()) {
				t.Errorf("the copy has the stages %+v", copied.Plan.Stages())
			}
		})
	}
}

func TestTableIsTheExample(t *testing.T) {
	var settings [2][]string
	for i, reference := range []string{"table", testenv.Path(t, "examples/table.yaml")} {
		experiment, err := Load(reference, "published=null")
		if err != nil {
			t.Fatal(err)
		}
		work, err := experiment.Plan.Work(experiment.Name, experiment.Description)
		if err != nil {
			t.Fatal(err)
		}
		for _, stage := range work.Experiment.Stages {
			settings[i] = append(settings[i], stage.Name+string(stage.Settings))
		}
	}
	if len(settings[0]) != 4 || !reflect.DeepEqual(settings[0], settings[1]) {
		t.Errorf("the built-in has\n%v\nand the example has\n%v", settings[0], settings[1])
	}
}

func TestFlagsOfABuiltinNameFilesInTheWorkingFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("mine.csv", builtinFile("table-published.csv"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load("table", "published.against=mine.csv"); err != nil {
		t.Error(err)
	}
}

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"run 2 (d=5)": "run 2 (d=5)", "..": "experiment", "/etc/x": "etc-x", "a*b?": "a-b-", "-rf": "rf", "a\nb.": "a-b",
		strings.Repeat("語", 99): strings.Repeat("語", maxName),
	} {
		if got := safeName(name); got != want || safeName(got) != got {
			t.Errorf("safeName(%q) = %q, want %q", name, got, want)
		}
	}
}

func BenchmarkLoad10000Cases(b *testing.B) {
	hundred := make([]string, 100)
	for i := range hundred {
		hundred[i] = strconv.Itoa(i + 1)
	}
	grid := fmt.Sprintf("targets.grid={d: [2], m: [%s], s: [%[1]s]}", strings.Join(hundred, ", "))
	for b.Loop() {
		if _, err := Load("table", "published=null", "targets.cases=null", grid); err != nil {
			b.Fatal(err)
		}
	}
}

func TestABuiltinIsNotHiddenByWhatIsNamedLikeIt(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("table", []byte("\x7fELF\x00"), 0o777), os.Mkdir("banana", 0o777)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"table", "banana"} {
		if experiment, err := Load(name); err != nil || !experiment.Builtin {
			t.Errorf("%s gives %+v, %v", name, experiment, err)
		}
	}
	if _, err := Load("./table"); err == nil || !strings.HasPrefix(err.Error(), "./table:") {
		t.Errorf("the file gives %v", err)
	}
}
