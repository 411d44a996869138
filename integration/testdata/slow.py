"""A simulator that sleeps for each point, and notes it in the file that LOG names."""
import json
import math
import os
import sys
import time

with open(os.environ["LOG"], "a", buffering=1) as log:
    for line in sys.stdin:
        answers = []
        for size, decay in json.loads(line):
            print(size, decay, file=log)
            time.sleep(float(os.environ["SLEEP"]))
            answers.append([size * math.exp(-decay * t) for t in range(1, 7)])
        print(json.dumps(answers), flush=True)
