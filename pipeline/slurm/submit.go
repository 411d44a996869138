package slurm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/roadrunner/roadrunner/pipeline"
)

// overhead is the seconds that any task spends on its files.
const overhead = 0.002

func totalCost(requests []*request) float64 {
	total := 0.0
	for _, r := range requests {
		total += r.Cost + overhead
	}
	return total
}

// pack cuts requests, in order, into runs of about equal cost near the target.
func pack(requests []*request, target float64) [][]*request {
	total := totalCost(requests)
	share := total / math.Ceil(total/target)
	var packs [][]*request
	start, cost := 0, 0.0
	for i, r := range requests {
		if i > start && cost+r.Cost/2 > share {
			packs, start, cost = append(packs, requests[start:i]), i, 0
		}
		cost += r.Cost + overhead
	}
	return append(packs, requests[start:])
}

// worthSubmitting holds back less than a job's worth of work for a while, if
// running jobs will make more ready.
func (d *dispatcher) worthSubmitting() bool {
	return len(d.pending) > 0 &&
		(len(d.jobs) == 0 || totalCost(d.pending) >= d.Pack.Seconds() || time.Since(d.pending[0].arrived) > d.Pack)
}

// submit sends as much of the pending work as the cluster takes.
func (d *dispatcher) submit(ctx context.Context) error {
	if !d.worthSubmitting() {
		return nil
	}
	if err := d.prepare(ctx); err != nil {
		return err
	}
	packs := pack(d.pending, d.Pack.Seconds())
	size := max(d.arraySize, 1)
	for len(packs) > 0 && len(d.jobs) < d.MaxJobs {
		n := min(len(packs), size, d.MaxJobs-len(d.jobs))
		err := d.submitArray(ctx, packs[:n])
		switch {
		case err == nil:
			packs, d.refused, d.lastEvent = packs[n:], time.Time{}, time.Now()
		case n > 1 && says(err, arrayTooLarge):
			size, d.arraySize = n/2, n/2
		case says(err, unheard), says(err, unanswered):
			return d.endure(ctx, &d.refused, err)
		case !says(err, queueFull):
			return err
		case n > 1:
			size = n / 2
		case len(d.jobs) > 0:
			d.tell("Slurm's submit limit is reached: more jobs follow as these end")
			return nil
		default:
			return d.endure(ctx, &d.refused, err)
		}
	}
	return nil
}

// prepare copies this program where the nodes can run it, safe from being
// rebuilt, and asks for the cluster's limits.
func (d *dispatcher) prepare(ctx context.Context) error {
	if d.prepared {
		return nil
	}
	d.prepared, d.arraySize = true, d.clusters.largestArray(ctx)
	path, err := os.Executable()
	if err != nil {
		return err
	}
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(filepath.Dir(d.program()), 0o777); err != nil {
		return err
	}
	out, err := renameio.NewPendingFile(d.program(), renameio.WithTempDir(filepath.Dir(d.program())), renameio.WithPermissions(0o777))
	if err != nil {
		return err
	}
	defer out.Cleanup()
	if _, err := io.Copy(out, in); err != nil {
		return err
	}
	return out.CloseAtomicallyReplace()
}

func (d *dispatcher) program() string { return filepath.Join(d.dir, "runner-"+d.build, "runner") }

// script takes its paths as arguments, so they need no quoting.
const script = `#!/bin/sh
exec "$1" ` + WorkerCommand + ` "$2/${SLURM_ARRAY_TASK_ID:-0}"
`

// submitArray submits the packs, which are the first of the pending requests.
func (d *dispatcher) submitArray(ctx context.Context, packs [][]*request) error {
	var id [8]byte
	_, _ = rand.Read(id[:]) // It never fails.
	folder := filepath.Join(d.dir, fmt.Sprintf("runner-%x", id))
	jobs, err := d.writeArray(folder, packs)
	if err != nil {
		return err
	}
	size := len(jobs)
	if d.arraySize == 0 {
		size = 0
	}
	// After an interruption or a lost answer the jobs may exist, so they are watched and cancelled like any.
	if err = sbatch(ctx, d.Options, folder, size, d.program()); err != nil && ctx.Err() == nil && !says(err, unanswered) {
		return errors.Join(err, os.RemoveAll(folder))
	}
	for _, j := range jobs {
		j.unconfirmed = err != nil
		d.track(j)
		d.pending = d.pending[len(j.keys):]
	}
	return err
}

func (d *dispatcher) writeArray(folder string, packs [][]*request) ([]*job, error) {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return nil, err
	}
	jobs := make([]*job, len(packs))
	for i, requests := range packs {
		orders := make([]pipeline.Order, len(requests))
		for k, r := range requests {
			orders[k] = r.Order
		}
		jobs[i] = newJob(files(filepath.Join(folder, fmt.Sprint(i))), orders)
		for _, r := range requests {
			jobs[i].waiting[r.Key] = r
		}
		if err := jobs[i].writeOrders(assignment{d.build, d.cache, d.clusters, orders}); err != nil {
			return nil, err
		}
	}
	return jobs, os.WriteFile(filepath.Join(folder, scriptName), []byte(script), 0o666)
}
