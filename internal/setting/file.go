package setting

// A File is the path of a file that an experiment reads. The user writes it
// relative to the experiment file; the reader of that file resolves it.
type File string
