package metrics

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

func init() {
	Register("concordance", Metric{
		Help:   "The share of the target's mass on which the sampler's final regions agree with the true ones.",
		Better: Higher,
		Check: func(target forward.Target) error {
			mixture, ok := target.(mixture)
			if !ok {
				return errors.New("it has no true regions")
			}
			if k := len(mixture.Weights()); k > maxRegions {
				return fmt.Errorf("it has %d true regions, and the limit is %d", k, maxRegions)
			}
			return nil
		},
		FromSummaries: concordance,
	})
}

const (
	// quadraturePoints is the number of independent draws that stand for the target's mass.
	quadraturePoints = 10_000
	// chunkValues is how many numbers of those draws stay in the nearest cache
	// while every replicate's partition classifies them.
	chunkValues = 3072
	// maxRegions bounds the search for the best matching, which visits every subset.
	maxRegions = 16
)

// A mixture is a target with true regions and independent draws.
type mixture interface {
	forward.Target
	forward.Regional
	forward.Exact
}

func concordance(b Batch) ([]float64, error) {
	target := b.Target.(mixture)
	if target.Weights() == nil || b.Summaries[0].Partition.Regions == 0 {
		return b.Each(func(*Summary) float64 { return math.NaN() })
	}
	// A partition that never moves is the same in all replicates: judge it once.
	var partitions []samplers.Partition
	judged := make([]int, len(b.Summaries))
	for i, s := range b.Summaries {
		if i == 0 || !slices.Equal(s.Partition.Values, b.Summaries[i-1].Partition.Values) {
			partitions = append(partitions, s.Partition)
		}
		judged[i] = len(partitions) - 1
	}
	overlaps := overlaps(target, partitions)
	values := make([]float64, len(judged))
	for i, p := range judged {
		values[i] = float64(overlaps[p].bestMatching()) / quadraturePoints
	}
	return values, nil
}

// An overlap counts points: entry [j][k] is the number in the sampler's region j and true region k.
type overlap [][maxRegions]int

func overlaps(target mixture, partitions []samplers.Partition) []overlap {
	all, classifiers := make([]overlap, len(partitions)), make([]samplers.Classifier, len(partitions))
	d := len(target.Variables())
	for p, partition := range partitions {
		all[p], classifiers[p] = make(overlap, partition.Regions), partition.Classifier(d)
	}
	for k, points := range quadrature(target) {
		for _, chunk := range points {
			regions, scratch := lanes.NewVec(chunk.Width(), 0), chunk.Clone()
			for p, classify := range classifiers {
				classify(regions, chunk, scratch)
				all[p].add(k, regions)
			}
		}
	}
	return all
}

// add counts points of true region k, given their regions under the partition.
func (o overlap) add(k int, regions lanes.Vec) {
	rest := len(regions)
	for j := 1; j < len(o); j++ {
		count := lanes.Count(regions, float64(j))
		o[j][k] += count
		rest -= count
	}
	o[0][k] += rest
}

// bestMatching is the most points that agree when each of the sampler's regions
// is paired with at most one true region, and the other way round.
func (o overlap) bestMatching() int {
	trueRegions := 0
	for _, row := range o {
		for k, count := range row {
			if count > 0 {
				trueRegions = max(trueRegions, k+1)
			}
		}
	}
	// best[set] is the best count so far that uses only the true regions in set.
	best := make([]int, 1<<trueRegions)
	for _, row := range o {
		for set := len(best) - 1; set > 0; set-- {
			for left := uint(set); left != 0; left &= left - 1 {
				k := bits.TrailingZeros(left)
				best[set] = max(best[set], best[set&^(1<<k)]+row[k])
			}
		}
	}
	return best[len(best)-1]
}

// quadrature returns the fixed draws from target, by true region and in chunks.
func quadrature(target mixture) [][]*lanes.Mat {
	draws, regions := ExactDraws(target, quadraturePoints)
	members := make([][]int, len(target.Weights()))
	for i, k := range regions {
		members[int(k)] = append(members[int(k)], i)
	}
	chunks := make([][]*lanes.Mat, len(members))
	width := max(chunkValues/draws.Rows()/32, 1) * 32
	var point []float64
	for k := range members {
		for indices := range slices.Chunk(members[k], width) {
			chunk := lanes.NewMat(draws.Rows(), len(indices))
			for lane, i := range indices {
				point = draws.Column(point[:0], i)
				chunk.SetColumn(lane, point)
			}
			chunks[k] = append(chunks[k], chunk)
		}
	}
	return chunks
}
