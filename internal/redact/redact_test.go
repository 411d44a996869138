package redact

import "testing"

func TestCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"url: http://me:p@ß/s@host:1/a # why":   "url: http://********@host:1/a # why",
		"--set a.url=me:pw@host: no scheme":     "--set a.url=me:**@host: no scheme",
		`url: "https://host/a?key=pw"`:          `url: "https://host/a?******"`,
		"{credentials: pw, name: a}":            "{credentials: **, name: a}",
		"a@b/x.yaml:3:5: model.credentials: is": "a@b/x.yaml:3:5: model.credentials: is",
		"http://host:4242 did not answer":       "http://host:4242 did not answer",
	} {
		if got := Credentials(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEnvInFile(t *testing.T) {
	const text = "a:\r\n  env:\r\n    K: pw\r\n# K: old\r\n\r\n    L: |\r\n      pw\r\n  b: {env: {K: pw},\n    c: 1}\n"
	const want = "a:\r\n  env:\r\n    K: **\r\n********\r\n\r\n    L: *\r\n      **\r\n  b: {env: *******,\n    c: 1}\n"
	if got := EnvInFile(text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEnvIsHiddenHoweverItsKeyIsSpelled(t *testing.T) {
	for text, want := range map[string]string{
		`{"env":{"K":"pw"},"b":1}`:                `{"env":**********,"b":1}`,
		"\"env\": {\n  \"K\": \"pw\"\n},\nb: 1\n": "\"env\": *\n  *********\n},\nb: 1\n",
		"'env':\n  K: pw\nb: 1\n":                 "'env':\n  K: **\nb: 1\n",
		"env : {K: pw}\nb: 1\n":                   "env : *******\nb: 1\n",
	} {
		if got := EnvInFile(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
