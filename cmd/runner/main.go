// Runner runs batches of MCMC experiments. See "runner help".
package main

import "github.com/roadrunner/roadrunner/cli"

func main() { cli.Main() }
