// Package stages turns an experiment's stages into tasks and tables.
//
// [NewPlan] checks every stage for every case and runs nothing. Cells flow from
// stage to stage, each with the key that its rows will have:
//
//	simulate   gives a simulation of Lorenz-96 for each case
//	targets    gives a target for each case
//	sample     gives an ensemble of replicates for each target and sampler
//	anneal     gives an ensemble of annealed replicates for each target
//	metrics    gives a measurement of each ensemble
//	aggregate  gives an average of each measurement
//	compare    tests averages against reference values
//
// A stage kind is a settings struct with a plan method, in a file of its own.
// The method takes its inputs with [gather] and its settings with [stage.decode],
// adds tasks and the rows that they write with [stage.schedule], and hands any
// cells on with [stage.give].
//
// A task's spec holds resolved settings and no names, labels or positions, and
// its outputs hold no key columns. So renaming, reordering or reformatting an
// experiment computes nothing again.
package stages
