package forward

import "github.com/roadrunner/roadrunner/internal/setting"

// A Vector is a setting that a user writes as a list, as one number for every
// coordinate, or as pad([...]).
type Vector = setting.Vector

// A Covariance is a setting that a user writes as a matrix, as its diagonal, or as a multiple of I.
type Covariance = setting.Covariance

// TrueValues is the `truth` setting of a model: values for some of its parameters.
type TrueValues = setting.Named[Vector]

// A File is a setting that a user writes as a path, relative to the experiment file.
type File = setting.File

// Errorf returns an error about the setting with that key, of a model or a
// sampler. The user sees it with the setting's line and column.
func Errorf(key, format string, args ...any) error { return setting.Errorf(key, format, args...) }
