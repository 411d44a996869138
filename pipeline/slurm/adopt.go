package slurm

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// adopt takes over the live jobs of an earlier run. Those of another build, or on other clusters, are cancelled.
func (d *dispatcher) adopt(ctx context.Context) error {
	paths, err := fs.Glob(os.DirFS(d.dir), "runner-*/*"+ordersSuffix)
	if err != nil {
		return err
	}
	var earlier []*job
	useless := map[string]clusters{}
	for _, path := range paths {
		f := files(filepath.Join(d.dir, strings.TrimSuffix(path, ordersSuffix)))
		switch a, err := f.readOrders(); {
		case err != nil:
			useless[f.id().name] = d.clusters
		case a.Build != d.build || a.Clusters != d.clusters:
			useless[f.id().name] = a.Clusters
		default:
			reported := min(len(f.readReport()), len(a.Orders))
			j := newJob(f, a.Orders[reported:])
			j.reported, j.adopted = reported, true
			earlier = append(earlier, j)
		}
	}
	for name, on := range useless {
		d.cancel(ctx, on, name)
	}
	if len(earlier) == 0 {
		return nil
	}
	queue, err := d.awaitQueue(ctx, arrayNames(earlier))
	if err != nil {
		d.keepLogs = true // The next run must still find them.
		return err
	}
	for _, j := range earlier {
		if !queue[j.id()].ended() {
			d.track(j)
		}
	}
	if len(d.jobs) > 0 {
		d.tell("taking over the Slurm jobs of an earlier run: %d", len(d.jobs))
	}
	return nil
}

// awaitQueue asks until squeue answers, or has failed for too long.
func (d *dispatcher) awaitQueue(ctx context.Context, names []string) (map[jobID]status, error) {
	for since := (time.Time{}); ; {
		queue, err := d.clusters.squeue(ctx, names)
		if err == nil || ctx.Err() != nil {
			return queue, err
		}
		if err := d.endure(ctx, &since, err); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(d.pace.slowestPoll):
		}
	}
}
