package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/semaphore"
)

// A worker gets the results of orders, from the cache or by running them.
type worker struct {
	Options
	cache *Cache
	// cores bounds the work in this process, while many more orders wait for an executor.
	cores *semaphore.Weighted
	meter *meter
}

func (w *worker) execute(ctx context.Context, order Order, local bool) (Result, error) {
	var result Result
	var reason Reason
	progress := w.meter.track(order.Cost)
	local = local || w.Executor == nil
	err := w.onCore(ctx, func() (err error) {
		if result, reason = w.cache.reuse(order); reason != Cached && local {
			status := w.meter.listen()
			defer status("")
			result, err = w.cache.execute(ctx, order, surroundings{progress, status, w.cores})
		}
		return err
	})
	if err == nil && reason != Cached && !local {
		result, err = w.delegate(ctx, order)
	}
	switch {
	case err != nil:
		return Result{}, err
	case reason == Cached:
		w.meter.add(Progress{Cached: 1, Done: order.Cost, Reused: order.Cost})
	default:
		progress(1)
		w.meter.add(Progress{Ran: 1})
	}
	return result, nil
}

func (w *worker) delegate(ctx context.Context, order Order) (result Result, err error) {
	if err := w.Executor.Execute(ctx, order); err != nil {
		return Result{}, err
	}
	err = w.onCore(ctx, func() (err error) {
		// Opening its folder makes an NFS client forget that the entry was absent.
		if folder, err := os.Open(filepath.Dir(w.cache.path(order.Key))); err == nil {
			defer folder.Close()
		}
		if result, err = w.cache.lookup(order.Key); err != nil {
			return fmt.Errorf("reading what another machine computed: %w", err)
		}
		return nil
	})
	return result, err
}

func (w *worker) onCore(ctx context.Context, work func() error) error {
	if err := w.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer w.cores.Release(1)
	return work()
}
