package spelling

import "testing"

func TestHint(t *testing.T) {
	valid := []string{"replicates", "rapt", "raptor", "burn_in", "d"}
	for word, want := range map[string]string{
		"replicats":  `did you mean "replicates"?`,
		"REPLICATES": `did you mean "replicates"?`,
		"burnin":     `did you mean "burn_in"?`,
		"raptr":      `did you mean "rapt"?`,
		"raptors":    `did you mean "raptor"?`,
		"rpat":       `did you mean "rapt"?`,
		"D":          `did you mean "d"?`,
		"x":          "choose one of replicates, rapt, raptor, burn_in, d",
		"seed":       "choose one of replicates, rapt, raptor, burn_in, d",
	} {
		if got := Hint(word, valid); got != want {
			t.Errorf("Hint(%q) = %s, want %s", word, got, want)
		}
	}
}
