package setting

import (
	"bytes"
	"regexp"
	"strconv"
)

// A Timeout is the seconds to wait for another process, under the key "timeout". It changes no
// result, so whoever raises it after a hang keeps all that had finished.
type Timeout float64

// MarshalJSON writes a capital E, which no other number in settings has, for [WithoutTimeouts] to find.
func (t Timeout) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(t), 'E', -1, 64), nil
}

const timeoutKey = `"timeout":`

var timeouts = regexp.MustCompile(timeoutKey + `[0-9.]+E[-+][0-9]+`)

// WithoutTimeouts returns the JSON of some settings without the value of any [Timeout].
func WithoutTimeouts(settings []byte) []byte {
	if !bytes.Contains(settings, []byte(timeoutKey)) {
		return settings
	}
	return timeouts.ReplaceAllLiteral(settings, []byte(timeoutKey))
}
