"""Writes the reference trajectories of ode_test.go, from SciPy's solvers at tight tolerances.

    python odes.py > odes.tsv

A line of the output is a system's name, a time, and the states at that time.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from scipy.integrate import solve_ivp

Rates = Callable[[float, Sequence[float]], Sequence[float]]


def trajectory(name: str, method: str, rates: Rates, state: Sequence[float], times: Sequence[float], jumps: Sequence[float] = ()) -> None:
    for start, end in pairwise(sorted({0, *times, *jumps})):
        # The rates here depend on the time only by their jumps.
        middle = (start + end) / 2
        state = solve_ivp(lambda _, y: rates(middle, y), (start, end), state, method, rtol=1e-13, atol=1e-25).y[:, -1]
        if end in times:
            print(name, end, *(f"{y:.13g}" for y in state), sep="\t")


def dosed(t: float, y: Sequence[float]) -> Sequence[float]:
    gut, blood, tissue = y
    return [1000 * (5 <= t % 12 < 5.1) - 1.5 * gut, 1.5 * gut - 0.7 * blood + 0.2 * tissue, 0.4 * blood - 0.2 * tissue]


def robertson(_: float, y: Sequence[float]) -> Sequence[float]:
    return [1e4 * y[1] * y[2] - 0.04 * y[0], 0.04 * y[0] - 1e4 * y[1] * y[2] - 3e7 * y[1] ** 2, 3e7 * y[1] ** 2]


trajectory("predators", "DOP853", lambda _, y: [(0.6 - 0.03 * y[1]) * y[0], (0.025 * y[0] - 0.75) * y[1]], [30, 6], [1, 5, 12, 20, 50])
trajectory("dosed", "DOP853", dosed, [0, 0, 0], [8, 17.05, 20, 48], [12 * k + t for k in range(4) for t in (5, 5.1)])
trajectory("robertson", "Radau", robertson, [1, 0, 0], [0.4, 40, 4e3, 4e5, 4e7, 4e10])
trajectory("oscillator", "Radau", lambda _, y: [y[1], 1000 * (1 - y[0] ** 2) * y[1] - y[0]], [2, 0], [500, 1000, 2000, 3000])
