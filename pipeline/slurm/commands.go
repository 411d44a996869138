package slurm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What sbatch says when it fails for a reason that can pass. The words are those of Slurm's slurm_errno.c and sbatch.c.
var (
	arrayTooLarge = regexp.MustCompile(`Invalid job array specification`)
	queueFull     = regexp.MustCompile(`(Max|Grp)Submit|MaxJobCount|temporarily (un|disabled)`)
	// The controller has not taken the jobs.
	unheard = regexp.MustCompile(`\(connect failure\)|Communication connection failure|timed out establishing|standby mode|Rate limit exceeded`)
	// The controller may have taken the jobs.
	unanswered = regexp.MustCompile(`\((send|receive|shutdown) failure\)|Socket timed out|timed out (reading|writing)|Zero Bytes were transmitted`)
)

func says(err error, message *regexp.Regexp) bool { return message.MatchString(err.Error()) }

// hidden matches the variables that would filter or redirect squeue and scancel, or pass on an index of our own.
var hidden = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SLURM_ARRAY_|SLURM_CLUSTERS=|SBATCH_WAIT=|SBATCH_ARRAY_INX=)`)

func command(ctx context.Context, program string, arguments ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Env = slices.DeleteFunc(os.Environ(), hidden.MatchString)
	cmd.WaitDelay = time.Second
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(output), nil
}

// clusters is the list that sbatch chooses a cluster from, or "" for the local one.
type clusters string

// clustersOption finds every spelling that sbatch takes, in options that are joined by spaces.
var clustersOption = regexp.MustCompile(`(?:^| )(?:-M ?|--clusters?[= ])(\S+)`)

// clustersOf follows sbatch: its last option wins, and then these variables in turn.
func clustersOf(options Options) clusters {
	chosen := cmp.Or(os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS"))
	for _, match := range clustersOption.FindAllStringSubmatch(strings.Join(options.Extra, " "), -1) {
		chosen = match[1]
	}
	return clusters(chosen)
}

// command runs one of Slurm's programs on these clusters.
func (c clusters) command(ctx context.Context, program string, arguments ...string) (string, error) {
	if c != "" {
		arguments = append([]string{"--clusters=" + string(c)}, arguments...)
	}
	return command(ctx, program, arguments...)
}

// sbatch submits the array in a folder, or a plain job if size is 0.
func sbatch(ctx context.Context, options Options, folder string, size int, program string) error {
	var arguments []string
	for _, option := range [][2]string{
		{"--partition=", options.Partition}, {"--account=", options.Account}, {"--time=", options.Time}, {"--mem=", options.Memory},
	} {
		if option[1] != "" {
			arguments = append(arguments, option[0]+option[1])
		}
	}
	// The last of two options wins, so the user's come before those that must hold.
	arguments = append(arguments, options.Extra...)
	index := "0"
	if size > 0 {
		index, arguments = "%a", append(arguments, fmt.Sprintf("--array=0-%d", size-1))
	}
	_, err := clustersOf(options).command(ctx, "sbatch", append(arguments,
		"--job-name="+filepath.Base(folder),
		"--output="+filepath.Join(strings.ReplaceAll(folder, "%", "%%"), index+logSuffix),
		"--no-requeue", // Slurm may hold a job that it requeues; a new submission never waits for an administrator.
		filepath.Join(folder, scriptName), program, folder)...)
	return err
}

// A jobID is an array's name and an index in it. Unlike Slurm's number, it is known before sbatch returns.
type jobID struct{ name, index string }

func (id jobID) String() string { return id.name + "[" + id.index + "]" }

// A status is a job's line in the queue. It is zero for a job that Slurm has forgotten.
type status struct{ state, reason string }

func (s status) ended() bool {
	return slices.Contains([]string{
		"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
	}, s.state)
}

// heldUp reports whether a pending job waits for more than its turn.
func (s status) heldUp() bool {
	return !slices.Contains([]string{"", "None", "Priority", "Resources"}, s.reason)
}

func (c clusters) squeue(ctx context.Context, names []string) (map[jobID]status, error) {
	output, err := c.command(ctx, "squeue", "--noheader", "--all", "--array", "--states=all", "--format=%j|%K|%T|%r",
		"--user="+strconv.Itoa(os.Getuid()), "--name="+strings.Join(names, ","))
	queue := map[jobID]status{}
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 4)
		if len(fields) < 4 {
			continue
		}
		// A plain job has no index, and nor has the cancelled rest of an array.
		id := jobID{fields[0], strings.Replace(fields[1], "N/A", "0", 1)}
		if queue[id].ended() {
			queue[id] = status{fields[2], fields[3]}
		}
	}
	return queue, err
}

func (c clusters) scancel(ctx context.Context, name string) error {
	_, err := c.command(ctx, "scancel", "--user="+strconv.Itoa(os.Getuid()), "--name="+name)
	return err
}

// largestArray returns the most jobs that an array may have. If scontrol does
// not tell, as for several clusters, arrays are halved until sbatch takes them.
func (c clusters) largestArray(ctx context.Context) int {
	largest := 1 << 20
	configuration, _ := c.command(ctx, "scontrol", "show", "config")
	for _, match := range regexp.MustCompile(`(?:MaxArraySize|MaxJobCount|max_array_tasks) *= *(\d+)`).FindAllStringSubmatch(configuration, -1) {
		if limit, err := strconv.Atoi(match[1]); err == nil {
			largest = min(largest, limit)
		}
	}
	return largest
}
