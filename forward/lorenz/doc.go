// Package lorenz holds the Lorenz-96 models, and the target that calibrates the
// closure of the reduced model against a simulation. docs/lorenz.md gives the equations.
//
// A [Simulation] gives independent windows of a [System]. A [Closure] set against
// those windows is a [Target], which sums them up once as its [ObservedStatistics].
package lorenz
