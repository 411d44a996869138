package integration

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

const module = "github.com/roadrunner/roadrunner/"

// below lists the public packages that each one may depend on directly.
var below = map[string][]string{
	"cmd":         {"cli"},
	"cli":         {"experiments", "report"},
	"experiments": {"stages"},
	"stages":      {"pipeline", "samplers"},
	"samplers":    {"forward"},
	"forward":     {"lanes"},
	"lanes":       {"state"},
	"state":       nil,
	"pipeline":    nil,
	"report":      nil,
}

func mayReach(from, to string) bool {
	return from == to || slices.ContainsFunc(below[from], func(next string) bool { return mayReach(next, to) })
}

// layer returns the public top folder of one of our packages.
func layer(path string) (string, bool) {
	path, ours := strings.CutPrefix(path, module)
	top, _, _ := strings.Cut(path, "/")
	_, public := below[top]
	return top, ours && public
}

// violations reads lines of a package followed by all its dependencies, so a
// detour through internal/ counts too.
func violations(listing string) (found []string) {
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		from, ok := layer(paths[0])
		if !ok {
			continue
		}
		for _, path := range paths[1:] {
			if to, ok := layer(path); ok && !mayReach(from, to) {
				found = append(found, paths[0]+" depends on "+path)
			}
		}
	}
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir = testenv.Root()
	listing, err := list.Output()
	if err != nil || !strings.Contains(string(listing), module+"forward ") {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	for _, v := range violations(string(listing)) {
		t.Error(v)
	}
}

func TestImportAgainstTheOrderIsCaught(t *testing.T) {
	for _, pair := range [][2]string{{"lanes", "forward"}, {"pipeline/slurm", "lanes"}, {"report", "stages"}} {
		if len(violations(module+pair[0]+" fmt "+module+pair[1])) != 1 {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
