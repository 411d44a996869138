//go:build integration

package integration

import (
	"encoding/json"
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
	Scripts      int
	Requests     []string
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
		if r.URL.Path == "/report.html" {
			http.ServeContent(w, r, "report.html", time.Time{}, strings.NewReader(page))
		} else {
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
	run(t, folder, "runner", "report", "out")
	page, err := os.ReadFile(filepath.Join(folder, "out", "report.html"))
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
		broken := strings.Replace(page, "<main>", `<main><script>1</script><img src="/probe"><svg><path d="M NaN"/></svg>`, 1)
		f := browse(t, broken)
		if log := strings.Join(f.Console, "\n"); f.Scripts != 1 || !strings.Contains(log, "/probe") || !strings.Contains(log, "NaN") {
			t.Errorf("%d scripts, and the messages\n%s", f.Scripts, log)
		}
	})
}
