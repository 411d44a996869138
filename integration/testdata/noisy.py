"""A standard normal density, times log-normal noise with a mean of 1."""
import json
import math
import sys
from statistics import NormalDist

for line in sys.stdin:
    batch = json.loads(line)
    answers = []
    for (a,), seed in zip(batch["points"], batch["seeds"]):
        z = NormalDist().inv_cdf(seed / 2**31) if sys.argv[1] == "fresh" else -1
        sd = 0.6 + 0.5 * math.tanh(a)
        answers.append(-a * a / 2 + sd * z - sd * sd / 2)
    print(json.dumps(answers), flush=True)
