"""Holds the loo tables of predicted.yaml against ArviZ. It reads the draws with the lines that the docs give."""
import re
import sys

import arviz as az
import numpy as np
import pandas as pd
from scipy import stats

documented = re.findall(r"```python\n(.*?)```", open(sys.argv[1]).read(), re.S)[-1]
data = pd.read_csv(sys.argv[2])
totals, rows = pd.read_parquet("outputs/mine/metrics_loo"), pd.read_parquet("outputs/mine/metrics_loo_rows")
theirs = {}
for sloped in 0, 1:
    names = {}
    exec(re.sub(r"one = .*", f"one = [('sloped', '==', {sloped})]", documented), names)
    posterior = names["posterior"]
    assert posterior["a"].shape == (4, 1500, 2)
    mean = posterior["a"][..., (data.site == "south").to_numpy(int)] + sloped * posterior["b"][..., None] * data.dose.to_numpy()
    likelihood = stats.norm.logpdf(data.y.to_numpy(), mean, posterior["s"][..., None])
    fit = az.from_dict({"posterior": posterior, "log_likelihood": {"y": likelihood}})
    loo = theirs[sloped] = az.loo(fit, pointwise=True)
    total, own = totals.query("sloped == @sloped").iloc[0], rows.query("sloped == @sloped")
    ours = np.concatenate([[total.loo, total.loo_se, total.p_loo], own.loo, own.pareto_k])
    error = np.abs(ours - np.concatenate([[loo.elpd, loo.se, loo.p], loo.elpd_i, loo.pareto_k])).max()
    print("largest difference", error)
    assert error < 1e-6
    assert total.unreliable == (loo.pareto_k > loo.good_k).sum()
    # The control: without smoothing, the same draws give another answer.
    assert abs(total.loo + np.log(np.exp(-likelihood).mean(axis=(0, 1))).sum()) > 1e-4

assert totals.unreliable.sum() > 0
compared = az.compare(theirs, round_to="none")
for sloped in 0, 1:
    total = totals.query("sloped == @sloped").iloc[0]
    assert abs(abs(total.difference) - abs(compared.elpd_diff[sloped])) < 1e-6, compared
    # Here alone ArviZ divides by n, not n - 1.
    assert abs(total.difference_se - compared.dse[sloped] * np.sqrt(len(data) / (len(data) - 1))) < 1e-6, (total.difference_se, compared.dse)
