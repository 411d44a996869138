"""Write the data of each held-out model here as NAME.csv, into the given folder: simulate.py FOLDER SEED."""
import sys
from pathlib import Path

import numpy as np
import pandas as pd


def tables(rng: np.random.Generator) -> dict[str, dict[str, np.ndarray]]:
    def named(x: np.ndarray) -> dict[str, np.ndarray]:
        return {f"x{j + 1}": column for j, column in enumerate(x.T)}

    out = {}
    x = rng.normal(size=(300, 60)).cumsum(axis=1) / np.sqrt(np.arange(1, 61))
    out["lasso"] = dict(y=x @ rng.laplace(0, 0.2, 60) + rng.standard_t(4, 300), **named(x))

    scorer, keeper = np.nonzero(1 - np.eye(30))
    rate = np.exp(0.3 + rng.normal(0, 0.3, 30)[scorer] - rng.normal(0, 0.2, 30)[keeper])
    out["league"] = dict(scorer=scorer + 1, keeper=keeper + 1, y=rng.poisson(rate))

    subject, item = np.divmod(np.arange(2000), 25)
    x = rng.normal(size=2000)
    mean = rng.normal(2, 0.5, 80)[subject] + rng.normal(0.4, 0.2, 80)[subject] * x + rng.normal(0, 0.3, 25)[item]
    out["crossed"] = dict(subject=subject + 1, item=item + 1, x=x, y=rng.normal(mean, 1))

    out["trend"] = dict(y=rng.poisson(np.exp(1.5 + rng.normal(0, 0.08, 200).cumsum())))

    x, n = rng.normal(size=(400, 5)), rng.integers(3, 40, 400)
    logit = -1 + x @ rng.normal(0, 0.4, 5) + rng.normal(0, 0.6, 400)
    out["clinics"] = dict(n=n, y=rng.binomial(n, 1 / (1 + np.exp(-logit))), **named(x))
    return out


if __name__ == "__main__":
    for name, columns in tables(np.random.default_rng(int(sys.argv[2]))).items():
        pd.DataFrame(columns).to_csv(Path(sys.argv[1]) / f"{name}.csv", index=False, float_format="%.5g")
