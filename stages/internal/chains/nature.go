package chains

import (
	"encoding/gob"
	"errors"

	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
)

// A Nature is one case of a simulate stage, which a target can be calibrated against.
type Nature struct {
	lorenz.Simulation
	Replicates int `json:"replicates"`
	// Address selects the case's random streams.
	Address string `json:"address"`
}

// Calibration builds a target that has a nature, as yet without its evidence.
func (t Target) Calibration() (*lorenz.Target, error) {
	closure, calibrated := t.Model.Settings.(*lorenz.Closure)
	if !calibrated {
		return nil, setting.At("kind", errors.New("this model takes no simulation; remove the stage's \"from\", or use lorenz96_closure"))
	}
	return closure.Against(t.Nature.Simulation, t.Nature.Replicates)
}

// calibrated builds a target that has a nature, with the evidence that is the job's last input.
func (t Target) calibrated(job *pipeline.Job) (*lorenz.Target, error) {
	target, err := t.Calibration()
	if err != nil || job == nil {
		return target, err
	}
	return target, gob.NewDecoder(job.Input(job.Inputs() - 1)).Decode(&target.Evidence)
}
