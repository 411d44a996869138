//go:build integration

package integration

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// findings are what testdata/inspect.html finds in a page, and what the browser says of it.
type findings struct {
	// Figures holds the ids of the figures whose drawings are visible.
	Figures []string
	// Text is from outside the drawings and Labels from inside them.
	Text, Labels string
	// Faults lists the text that is cut off, too small or not printed, and the links that are dead.
	Faults   []string
	Recipe   struct{ Path, File, Command string }
	Scripts  int
	Requests []string
	// Console holds errors, among them every request that the page's policy blocked.
	Console []string
}

var (
	findingsElement = regexp.MustCompile(`(?s)<pre id="findings">(.+)</pre>`)
	consoleLine     = regexp.MustCompile(`:CONSOLE.*`)
)

// browse opens the page, with no other file of its run, in headless Chromium.
func browse(t *testing.T, page string) findings {
	t.Helper()
	chromium := testenv.Program(t, "chromium")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/report.html":
			http.ServeContent(w, r, "report.html", time.Time{}, strings.NewReader(page))
		case "/print.html":
			// A frame cannot be printed, so it is given the styles of print.
			printed := strings.NewReplacer("@media print", "@media screen", "@media screen", "@media print").Replace(page)
			http.ServeContent(w, r, "print.html", time.Time{}, strings.NewReader(printed))
		default:
			http.ServeFile(w, r, "testdata/inspect.html")
		}
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(),
		"--enable-logging=stderr", "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), chromium, args...)
	cmd.Stderr = &log
	dom, err := cmd.Output()
	match := findingsElement.FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("%v\n%s\n%s", err, dom, &log)
	}
	f := findings{Console: consoleLine.FindAllString(log.String(), -1)}
	must(t, json.Unmarshal([]byte(html.UnescapeString(string(match[1]))), &f))
	return f
}

func reportOf(t *testing.T, experiment string, flags ...string) string {
	t.Helper()
	folder := t.TempDir()
	run(t, folder, "runner", append([]string{"run", experiment, "--out", "out"}, flags...)...)
	return pageOf(t, folder)
}

// pageOf writes the page of the run in the folder's out, far from that.
func pageOf(t *testing.T, folder string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sent.html")
	run(t, folder, "runner", "report", "out", "--out", path)
	page, err := os.ReadFile(path)
	must(t, err)
	return string(page)
}

func (f findings) check(t *testing.T, figures ...string) {
	t.Helper()
	for _, name := range append(figures, "stages") {
		if !slices.Contains(f.Figures, "figure-"+name) {
			t.Errorf("the figure %s is not among %v", name, f.Figures)
		}
	}
	if len(f.Faults) > 0 {
		t.Errorf("%d faults:\n%s", len(f.Faults), strings.Join(f.Faults[:min(len(f.Faults), 30)], "\n"))
	}
	if f.Scripts > 0 || len(f.Requests) > 0 || len(f.Console) > 0 {
		t.Errorf("%d scripts, the requests %q and the messages %q", f.Scripts, f.Requests, f.Console)
	}
}

func TestReportOfTheTableInChromium(t *testing.T) {
	f := browse(t, reportOf(t, "table", "--set", "sample.replicates=16"))
	f.check(t, "published-squared_error", "summary-squared_error", "summary-concordance")
	if !strings.Contains(f.Text, "1000 × mean squared_error of x1") {
		t.Errorf("the table is not in\n%s", f.Text)
	}
}

func TestReportKeepsMarkupAsTextInChromium(t *testing.T) {
	page := reportOf(t, filepath.Join(testenv.Root(), "integration", "testdata", "markup.yaml"))
	f := browse(t, page)
	f.check(t, "summary-squared_error-by-iteration", "sample-plane", "sample-histograms", "sample-traces")
	const description, label = `<script>alert("1")</script> & 'two' &amp; <img src="x">`, `<script>"a"&'b'`
	if !strings.Contains(f.Text, description) || !strings.Contains(f.Text, label) || !strings.Contains(f.Labels, label) {
		t.Errorf("the markup is not text in\n%s\n%s", f.Text, f.Labels)
	}

	t.Run("a broken page is caught", func(t *testing.T) {
		broken := strings.Replace(page, "<main>", `<main><script>1</script><img src="/probe"><svg><path d="M NaN"/><text x="295" y="20">edge</text></svg>
			<p style="font-size: 8px">tiny</p><p style="margin-left: 400px; white-space: pre">far</p><p hidden>gone</p><a href="_figures/a.svg">a</a>`, 1)
		f := browse(t, broken)
		for _, want := range []string{"desktop: cut off: edge", "phone: type of 8.0 px: tiny", "phone: cut off: far", "print: left out: gone", "dead link: _figures/a.svg"} {
			if !slices.Contains(f.Faults, want) {
				t.Errorf("%q is not among %q", want, f.Faults)
			}
		}
		if log := strings.Join(f.Console, "\n"); f.Scripts != 1 || !strings.Contains(log, "/probe") || !strings.Contains(log, "NaN") {
			t.Errorf("%d scripts, and the messages\n%s", f.Scripts, log)
		}
	})
}

func TestAFitIsRepeatedFromItsPage(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	run(t, first, "runner", "init", "formula", "--out", "my models")
	run(t, first, "runner", "run", "my models/formula.yaml", "--out", "out", "--set", "seed=7", "--set", `description="it's $HOME <b>"`)
	f := browse(t, pageOf(t, first))
	f.check(t, "sample-pairs", "sample-ranks")
	data, err := os.ReadFile(filepath.Join(first, "my models", "formula.csv"))
	must(t, err)
	for _, want := range []string{"The chains have converged", "95% interval", fmt.Sprintf("my models/formula.csv%d%x", len(data), sha256.Sum256(data))} {
		if !strings.Contains(f.Text, want) {
			t.Errorf("%q is not in\n%s", want, f.Text)
		}
	}

	must(t, os.Mkdir(filepath.Join(second, "my models"), 0o777))
	must(t, os.WriteFile(filepath.Join(second, "my models", "formula.csv"), data, 0o666))
	must(t, os.WriteFile(filepath.Join(second, f.Recipe.Path), []byte(f.Recipe.File), 0o666))
	run(t, second, "sh", "-c", f.Recipe.Command+" --out out")
	if got := run(t, second, "runner", "compare", filepath.Join(first, "out"), "out"); !strings.Contains(got, "The runs are identical") {
		t.Errorf("%s gives\n%s", f.Recipe.Command, got)
	}
}
