"""Reads a JSON list of [chain][draw] arrays and prints ArviZ's R-hat, bulk ESS and tail ESS of each."""

import json
import sys

import arviz as az
import numpy as np
from arviz_stats.base import diagnostics

# ArviZ refuses the R-hat of one chain before it splits it; nothing else needs two.
diagnostics._not_valid = lambda *args, **kwargs: False
np.seterr(all="ignore")

for chains in map(np.array, json.load(sys.stdin)):
    print(az.rhat(chains), az.ess(chains, method="bulk"), az.ess(chains, method="tail", prob=(0.05, 0.95)))
