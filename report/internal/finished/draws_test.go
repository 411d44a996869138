package finished

import (
	"testing"

	"github.com/roadrunner/roadrunner/internal/table"
)

func TestOnlyLaterReplicatesArePassedOver(t *testing.T) {
	keep := firstReplicates()
	for i, group := range []struct {
		firstSampler, lastSampler string
		leastReplicate            float64
		want                      bool
	}{
		{"am", "am", 0, true},
		{"am", "am", 0, true},
		{"am", "am", 1, false},
		{"am", "rwm", 3, true},
		{"rwm", "rwm", 4, true}, // Its earlier replicates may have failed.
		{"rwm", "rwm", 4, true},
		{"rwm", "rwm", 5, false},
	} {
		got := keep(func(column string) (low, high table.Value) {
			switch column {
			case "sampler":
				return table.String(group.firstSampler), table.String(group.lastSampler)
			case "replicate":
				return table.Number(group.leastReplicate), table.Number(9)
			}
			return low, high
		})
		if got != group.want {
			t.Errorf("row group %d is kept: %v", i, got)
		}
	}
}
