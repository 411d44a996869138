package chains

import "iter"

// A Range is a run of consecutive replicates.
type Range struct {
	First int `json:"first"`
	Count int `json:"count"`
}

// Split cuts r into ranges of the given size. Only the last may be shorter.
func (r Range) Split(size int) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for done := 0; done < r.Count; done += size {
			if !yield(Range{r.First + done, min(size, r.Count-done)}) {
				return
			}
		}
	}
}

// Below counts the replicates of r that are among the first n of all.
func (r Range) Below(n int) int { return min(max(n-r.First, 0), r.Count) }
