package results

import (
	"os"
	"path/filepath"
	"strings"
)

// An Origin says where an experiment and its run lay. Its paths are absolute.
type Origin struct {
	// File is the experiment's file, or "builtin:NAME.yaml".
	File string `json:"file"`
	// Folder is what the experiment's paths start from. It ends with a separator.
	Folder string `json:"folder"`
	// Run is the run's folder.
	Run string `json:"run"`
}

// Follow returns where one of the experiment's paths leads, now that its run is in dir.
// If the project was moved or copied, that is beside the run. If the run alone was, the path stays.
func (o Origin) Follow(path, dir string) string {
	rest, inside := strings.CutPrefix(path, o.Folder)
	back, unrelated := filepath.Rel(o.Run, o.Folder)
	folder, err := filepath.Abs(filepath.Join(dir, back))
	if o.Folder == "" || !inside || unrelated != nil || err != nil {
		return path
	}
	folder += string(filepath.Separator)
	// Any run has folders around it, so a folder alone is no sign of the project.
	if isFile(folder+rest) || exists(folder+rest) && (!exists(path) || isFile(folder+filepath.Base(o.File))) {
		return folder + rest
	}
	return path
}

// Now returns the origin of the run as it lies in dir.
func (o Origin) Now(dir string) Origin {
	return Origin{File: o.Follow(o.File, dir), Folder: o.Follow(o.Folder, dir)}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
