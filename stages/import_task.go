package stages

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/drawsfile"
)

// An importSource is the draws of one target in a file.
type importSource struct {
	drawsfile.Source
	BurnIn *int `json:"burn_in,omitempty"`
}

func (s importSource) read(file *drawsfile.Draws, target forward.Target) ([]drawsfile.Replicate, drawsfile.States, error) {
	states, err := file.States(target)
	if err != nil {
		return nil, nil, err
	}
	replicates, err := file.Replicates(s.BurnIn)
	return replicates, states, err
}

type importSpec struct {
	Target     chains.Target `json:"target"`
	Replicates chains.Range  `json:"replicates"`
	Source     importSource  `json:"source"`
}

var importKind = pipeline.Register("import", func(ctx context.Context, job *pipeline.Job, spec importSpec) error {
	target, err := spec.Target.Build(job)
	if err != nil {
		return err
	}
	file, err := spec.Source.Open(target.Variables())
	if err != nil {
		return err
	}
	replicates, states, err := spec.Source.read(file, target)
	if err != nil {
		return err
	}
	im := importer{target, states, table.NewWriter(job.Output(chains.Given), chains.DrawColumns(target))}
	for _, r := range replicates {
		if r.Number >= spec.Replicates.First && r.Number < spec.Replicates.First+spec.Replicates.Count {
			if err := errors.Join(im.write(r, spec.Target.Replicates(chains.Range{First: r.Number, Count: 1})), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return im.out.Close()
})

// An importer copies a file's draws into a table.
type importer struct {
	target forward.Target
	states drawsfile.States
	out    *table.Writer
}

// importedValues is how many numbers are copied at a time.
const importedValues = 1 << 16

// write computes the derived variables, unless the file has them all. They may depend on the replicate's own data.
func (im importer) write(r drawsfile.Replicate, lane lanes.Replicates) error {
	var deriver forward.Deriver
	if slices.Contains(im.states[1:], nil) {
		density, err := im.target.Open(lane)
		if err != nil {
			return err
		}
		if closer, ok := density.(io.Closer); ok {
			defer closer.Close()
		}
		deriver = density.(forward.Deriver)
	}
	names := append([]string{string(column.LogDensity)}, im.target.Variables()...)
	for chain, rows := range r.Chains {
		for part := range (chains.Range{Count: len(rows)}).Split(max(importedValues/len(names), 1)) {
			draws := lanes.NewMat(len(names), part.Count)
			for i := range names {
				im.states.Read(draws.Row(i), i, rows[part.First:][:part.Count])
			}
			if deriver != nil {
				if err := im.derive(deriver, draws.Slice(1, len(names))); err != nil {
					return err
				}
			}
			column.Replicate.Repeat(im.out, int64(r.Number), part.Count)
			column.Chain.Repeat(im.out, int64(chain+1), part.Count)
			column.Iteration.Append(im.out, r.Iterations[part.First:][:part.Count]...)
			for i, name := range names {
				table.Float(name).Append(im.out, draws.Row(i)...)
			}
		}
	}
	return im.out.Err()
}

// derive fills in the derived variables of the draws, which are the lanes.
func (im importer) derive(deriver forward.Deriver, draws *lanes.Mat) error {
	point, parameters := lanes.NewMat(draws.Rows(), 1), len(forward.SpaceOf(im.target).Names())
	x, derived := point.Slice(0, parameters), point.Slice(parameters, point.Rows())
	for lane := range draws.Width() {
		draws.Column(point.Flat()[:0], lane)
		if err := deriver.Derive(derived, x); err != nil {
			return err
		}
		draws.SetColumn(lane, point.Flat())
	}
	return nil
}
