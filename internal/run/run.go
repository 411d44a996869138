// Package run runs a plan and puts its tables in a run's folder, each whole or not at all.
package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Options say how to run a plan, and what the manifest records of the program.
type Options struct {
	pipeline.Options
	Version, Commit string
	CPU             string
	// Notify, if set, is told of earlier results that are removed, or that stay though they are stale.
	Notify func(message string)
}

// A RefusedError says why a folder cannot take a run. Nothing has run.
type RefusedError struct{ error }

func (e RefusedError) Unwrap() error { return e.error }

// Run runs the plan and publishes its tables in dir. Until all of them are
// ready, those of an earlier run stay as they are. Failures that did not stop
// the run are in the summary.
func Run(ctx context.Context, dir string, plan Plan, options Options) (pipeline.Summary, error) {
	if err := checkFolder(dir, plan); err != nil {
		return pipeline.Summary{}, RefusedError{err}
	}
	unlock, err := lock(dir)
	if cannotWrite(err) {
		return pipeline.Summary{}, RefusedError{fmt.Errorf("cannot write in %s: %w\nchoose another folder with --out", dir, err)}
	} else if err != nil {
		return pipeline.Summary{}, err
	}
	defer unlock()
	summary, err := run(ctx, dir, plan, options)
	if outOfSpace(err) {
		err = fmt.Errorf("%w\nfree some space, and the same command will go on from the finished work", err)
	}
	return summary, errors.Join(err, tidy(dir))
}

// cannotWrite also holds for a link that leads nowhere, which is in the way of a new folder.
func cannotWrite(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrExist)
}

func outOfSpace(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

func run(ctx context.Context, dir string, plan Plan, options Options) (summary pipeline.Summary, err error) {
	manifest, err := newManifest(plan.Experiment, options)
	if err != nil {
		return summary, err
	}
	if manifest.Experiment.Origin.Run, err = filepath.Abs(dir); err != nil {
		return summary, err
	}
	if err := tidy(dir); err != nil {
		return summary, err
	}
	cache, err := pipeline.OpenCache(filepath.Join(dir, results.CacheDir))
	if err != nil {
		return summary, err
	}
	if err := beginAttempt(dir, &options.Options); err != nil {
		return summary, err
	}
	var timed timesheet
	var data inventory
	plan.Steps = timed.noting(plan.Steps)
	tasks, splitters := plan.tasks()
	summary, err = pipeline.Run(ctx, cache, data.noting(tasks), options.Options)
	if stopped, ok := errors.AsType[*pipeline.TaskError](err); ok && stopped.Task.Volatile && !outOfSpace(err) {
		// The user will mend the outside program, so what it gave so far must not be reused.
		_, renewal := keepName(dir, results.UnfinishedFile, true)
		return summary, errors.Join(err, renewal)
	} else if err != nil {
		return summary, err
	}
	manifest.Failures, manifest.Warnings = results.Messages(summary.Failures), results.Messages(summary.Warnings)
	manifest.Notes = results.Messages{Count: len(plan.Notes) + summary.Notes.Count, First: slices.Concat(plan.Notes, summary.Notes.First)}
	for _, t := range summary.Times {
		manifest.Times = append(manifest.Times, results.Time(t))
	}
	manifest.CellTimes, manifest.Data = timed.cellTimes(), data
	if options.Notify == nil {
		options.Notify = func(string) {}
	}
	if err := publish(ctx, dir, manifest, splitters, options.Notify); err != nil {
		return summary, fmt.Errorf("publishing the tables: %w", err)
	}
	return summary, endAttempt(dir, manifest.Build.ID, summary.Keys)
}

func newManifest(experiment results.Experiment, options Options) (results.Manifest, error) {
	build, err := pipeline.Build()
	host, _ := os.Hostname() // The name is only for people to read.
	return results.Manifest{
		Format:     results.Format,
		Complete:   true,
		Experiment: experiment,
		Build:      results.Build{ID: build, Version: options.Version, Commit: options.Commit, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH},
		CPU:        options.CPU,
		Host:       host,
		Started:    time.Now(),
	}, err
}

// Preview tells what Run would compute, and why. It writes nothing.
func Preview(ctx context.Context, dir string, plan Plan, force bool) ([]pipeline.Forecast, error) {
	if err := checkFolder(dir, plan); err != nil {
		return nil, RefusedError{err}
	}
	cache, err := pipeline.OpenCache(filepath.Join(dir, results.CacheDir))
	if err != nil {
		return nil, err
	}
	tasks, _ := plan.tasks()
	options := pipeline.Options{Force: force, Round: readNote(dir, forcedFile)}
	if !force {
		options.Attempt = readNote(dir, results.UnfinishedFile)
	}
	return pipeline.Preview(ctx, cache, tasks, options)
}
