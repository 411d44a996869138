"""A script stage: the largest gap of each metric in distances.yaml from SciPy's value."""
import sys

import numpy as np
import pandas as pd
from scipy import integrate, stats

first, second = stats.multivariate_normal([-1, -1]), stats.multivariate_normal([1, 1], 2)
grid = np.linspace(-12, 12, 200_001)


def cdf(x):
    return 0.3 * stats.norm.cdf(x, -1) + 0.7 * stats.norm.cdf(x, 1, np.sqrt(2))


# The first component is the likelier within this squared distance of (-3, -3).
radius = 16 + 4 * np.log(2)
probability = 0.3 * stats.ncx2.cdf(radius, 2, 8) + 0.7 * stats.ncx2.cdf(radius / 2, 2, 16)

rows = []
for replicate, draws in pd.read_parquet(sys.argv[2]).groupby("replicate"):
    points = draws[["x1", "x2"]]
    inside = pd.Series(first.pdf(points) > second.pdf(points), draws.index).astype(int)
    rows += [
        (replicate, "ks", stats.kstest(draws.x1, cdf).statistic),
        (replicate, "wasserstein", integrate.trapezoid(abs(stats.ecdf(draws.x1).cdf.evaluate(grid) - cdf(grid)), grid)),
        (replicate, "weight_error", abs(inside.mean() - probability)),
        (replicate, "switches", inside.groupby(draws.chain).diff().abs().sum()),
    ]
both = pd.read_parquet(sys.argv[1]).merge(pd.DataFrame(rows, columns=["replicate", "metric", "scipy"]))
both.assign(gap=abs(both.value - both.scipy)).groupby("metric", as_index=False).gap.max().to_parquet(sys.argv[3])
