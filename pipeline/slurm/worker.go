package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/roadrunner/roadrunner/pipeline"
)

// WorkerCommand is the first argument that a job gives this program. The
// program must then call [Work] with the second.
const WorkerCommand = "slurm-worker"

// Work runs the orders of one job, in turn, until one fails.
func Work(ctx context.Context, path string, log io.Writer) error {
	a, err := files(path).readOrders()
	if err != nil {
		return err
	}
	if build, err := pipeline.Build(); err != nil || build != a.Build {
		return errors.Join(err, errors.New("the program was replaced while it ran: run it again"))
	}
	cache, err := pipeline.OpenCache(a.Cache)
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // The name is only for people to read.
	// A job that Slurm starts anew goes on where it was.
	for _, order := range a.Orders[min(len(files(path).readReport()), len(a.Orders)):] {
		fmt.Fprintf(log, "%s: running %s\n", host, order.Label)
		_, err := cache.Execute(ctx, order, func(float64) {})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := errors.Join(err, report(path, err)); err != nil {
			return err
		}
	}
	return nil
}

// report closes the file each time, because only that shows a write to other NFS clients.
func report(path string, failure error) error {
	file, err := os.OpenFile(path+reportSuffix, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	var line reportLine
	if failure != nil {
		line.Error = failure.Error()
	}
	return errors.Join(json.NewEncoder(file).Encode(line), file.Close())
}
