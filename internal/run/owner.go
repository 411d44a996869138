package run

import (
	"fmt"
	"os"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// checkOwner returns an error if the plan would replace results in dir that are not its own.
func checkOwner(dir string, plan Plan) error {
	tables, err := publishedTables(dir)
	if err != nil || len(tables) == 0 {
		return err
	}
	earlier, _ := results.ReadManifest(dir) // The tables may be known from the cache alone.
	if plan.Experiment.Replay && !earlier.Experiment.Replay {
		return fmt.Errorf("%s holds a full run, whose tables the replay would replace; choose another folder with --out", dir)
	}
	if owner := earlier.Experiment.Origin.Now(dir).File; plan.SpareOthers && isAnother(owner, plan.Experiment.Origin.File) {
		return fmt.Errorf("%s holds the results of another experiment, %s\ngive this one a name of its own or a folder with --out; to replace those results, give --out %[1]s", dir, owner)
	}
	return nil
}

// isAnother is false for an owner that is gone, since the file may be that one, renamed or moved.
func isAnother(owner, file string) bool {
	if strings.HasPrefix(owner, setting.BuiltinPrefix) {
		return owner != file
	}
	theirs, err := os.Stat(owner)
	ours, _ := os.Stat(file) // A built-in has no file.
	return err == nil && !os.SameFile(theirs, ours)
}
