package chains

import (
	"bytes"
	"fmt"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// Every field is filled by reflection, so one that is not stored fails the test.
func TestOutcomesAreReadAsWritten(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 20 {
		value, _ := quick.Value(reflect.TypeFor[[]Outcome](), random)
		written := value.Interface().([]Outcome)
		var stored bytes.Buffer
		if err := writeOutcomes(&stored, written); err != nil {
			t.Fatal(err)
		}
		if read, err := ReadOutcomes(&stored); err != nil || fmt.Sprint(read) != fmt.Sprint(written) {
			t.Fatalf("wrote %v, and read %v with the error %v", written, read, err)
		}
	}
}
