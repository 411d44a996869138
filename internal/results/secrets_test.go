package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSecretsInAManifestReachOnlyAReplay(t *testing.T) {
	dir := t.TempDir()
	manifest := `{"format": 1, "complete": true, "experiment": {"stages": [{"name": "targets", "settings": [{"env": [
		{"name": "A", "value": "hunter2"},
		{"name": "B", "value": "\\\"} hunter2"}
	]}]}]}}`
	if err := os.WriteFile(filepath.Join(dir, ManifestName), []byte(manifest), 0o666); err != nil {
		t.Fatal(err)
	}
	folder, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if shown := string(folder.Experiment.Stage("targets").Settings); strings.Contains(shown, "hunter2") || !strings.Contains(shown, `"B"`) {
		t.Errorf("readers get %s", shown)
	}
	if whole, err := folder.WholeStage("targets"); err != nil || strings.Count(string(whole.Settings), "hunter2") != 2 {
		t.Errorf("a replay gets %s, %v", whole.Settings, err)
	}
}

func TestAParameterCalledEnvIsNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"parameters: {env: {size: 2}}": "parameters: {env: {size: 2}}",
		"{command: [a], env: {K: pw}}": "{command: [a], env: *******}",
	} {
		if got := (Recipe{Text: text}).redacted(nil).Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
