// Package kernel holds the kernels that serve only the built-in samplers, bounds,
// formulas and Lorenz-96, with the records that they take. The general kernels are
// in package lanes. Both sets are generated from package description.
package kernel
