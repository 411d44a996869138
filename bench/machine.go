package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/lanes"
)

// work counts the normal draws and the arithmetic that no program could do without.
type work struct{ normals, operations float64 }

// A machine holds the least seconds that things take here, with full vectors in the nearest cache.
type machine struct{ start, normal, operation, byte float64 }

func (m machine) seconds(w work) float64 { return w.normals*m.normal + w.operations*m.operation }

func (m machine) String() string {
	return fmt.Sprintf("%.0f ms to start, %.2f ns a normal, %.3f ns an operation and %.2f ns a byte of the tables", 1e3*m.start, 1e9*m.normal, 1e9*m.operation, 1e9*m.byte)
}

func (b *bench) measureMachine() (m machine, err error) {
	const rows, width, bytes, tries = 16, 64, 1 << 24, 9
	fastest := func(things float64, call func()) float64 {
		least := math.Inf(1)
		for range tries {
			least = min(least, nanoseconds(func() float64 { call(); return 0 }))
		}
		return 1e-9 * least / things
	}
	x, random := lanes.NewMat(rows, width), lanes.Replicates{Count: width}.Streams("bench", 0)
	m.normal = fastest(rows*width, func() { random.Normals(x) })
	// A sum in memory stores one vector a cycle, and a processor has two arithmetic units.
	sums, data := x.Clone().Flat(), make([]byte, bytes)
	m.operation = fastest(2*rows*width, func() { lanes.Add(sums, sums, x.Flat()) })
	file := filepath.Join(b.folder, "zeros")
	m.byte = fastest(bytes, func() { err = errors.Join(err, os.WriteFile(file, data, 0o666), os.Remove(file)) })
	if err != nil {
		return m, err
	}
	used, err := b.once(process{args: []string{b.binary, "--version"}})
	m.start = used.cpu
	return m, err
}

// tableBytes is the size of the tables of one stage of a run, or of all if none is named.
func tableBytes(dir, stage string) (bytes float64, err error) {
	run, err := results.Open(dir)
	if err != nil {
		return 0, err
	}
	for _, t := range run.Tables {
		for i := 0; i < len(t.Parts) && (stage == "" || t.Stage == stage); i++ {
			info, err := os.Stat(filepath.Join(dir, t.Name, t.Parts[i].File))
			if err != nil {
				return 0, err
			}
			bytes += float64(info.Size())
		}
	}
	return bytes, nil
}
