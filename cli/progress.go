package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/roadrunner/roadrunner/pipeline"
)

// A meter follows a run's progress through its estimated cost.
type meter struct {
	total float64
	start time.Time

	mutex    sync.Mutex
	progress pipeline.Progress
}

func (m *meter) update(progress pipeline.Progress) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.progress = progress
}

// read returns the share of the run that is done, and how long the rest will take, with any status of a task.
func (m *meter) read() (share float64, left string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if left = timeLeft(m.progress, m.total, time.Since(m.start)); m.progress.Status != "" {
		left += "; " + m.progress.Status
	}
	return min(m.progress.Done/m.total, 1), left
}

// timeLeft extrapolates from the work that was computed; what came from the cache took no time.
func timeLeft(progress pipeline.Progress, total float64, elapsed time.Duration) string {
	computed := progress.Done - progress.Reused
	if computed <= 0 {
		return "time left unknown"
	}
	return duration(max(1, elapsed.Seconds()*(total-progress.Done)/computed)) + " left"
}

// showProgress draws a bar on a terminal, and writes plain lines elsewhere, until stop is called.
func showProgress(w io.Writer, name string, total float64) (update func(pipeline.Progress), stop func()) {
	m := &meter{total: max(total, 1e-9), start: time.Now()}
	show := m.writeLines
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		show = m.drawBar
	}
	done := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() { show(w, name, done) })
	return m.update, func() {
		close(done)
		showing.Wait()
	}
}

// writeLines writes ever more rarely, so that a night's log stays short.
func (m *meter) writeLines(w io.Writer, name string, done <-chan struct{}) {
	for pause := time.Second; ; pause = min(2*pause, 5*time.Minute) {
		select {
		case <-done:
			return
		case <-time.After(pause):
			share, left := m.read()
			fmt.Fprintf(w, "%s: %d%%, %s\n", name, int(100*share), left)
		}
	}
}

func (m *meter) drawBar(w io.Writer, name string, done <-chan struct{}) {
	const steps, refresh = 1000, 100 * time.Millisecond
	container := mpb.New(mpb.WithOutput(w), mpb.WithRefreshRate(refresh))
	defer container.Wait()
	status := func(decor.Statistics) string {
		share, left := m.read()
		return fmt.Sprintf("%3d%%  %-17s", int(100*share), left)
	}
	bar := container.AddBar(steps, mpb.BarWidth(40), mpb.PrependDecorators(decor.Name(name)), mpb.AppendDecorators(decor.Any(status)))
	defer bar.Abort(true)
	for tick := time.Tick(refresh); ; {
		select {
		case <-done:
			return
		case <-tick:
			// A full bar would count as complete, and could no longer be removed.
			share, _ := m.read()
			bar.SetCurrent(int64(share * (steps - 1)))
		}
	}
}
