"""Prints ArviZ's CPU seconds for R-hat, bulk and tail ESS. Arguments: a file of doubles, and its series, chains and draws."""

import sys
import time

import arviz as az
import numpy as np

draws = np.fromfile(sys.argv[1], "<f8").reshape([int(n) for n in sys.argv[2:]])
start = time.process_time()
for chains in draws:
    az.rhat(chains)
    az.ess(chains, method="bulk")
    az.ess(chains, method="tail", prob=(0.05, 0.95))
print(time.process_time() - start)
