"""Small posteriors with several modes, unlike scales, few groups, heavy tails or hard edges."""
import numpy as np
from numpy.random import default_rng
from scipy import special, stats

from files import indicators, posterior, save
from quadrature import (Array, Mixture, Reference, cells, centred_means, exact, grid, half_normal, linear_model, moments, normalised, normals,
                        on_grid, quartiles, weighted_quartiles)

normal = stats.norm.logpdf


@posterior
def three_modes() -> Reference:
    return normals([0.2, 0.5, 0.3], [-40, 0, 25], [0.5, 1, 0.2])


@posterior
def far_modes() -> Reference:
    return normals([0.3, 0.7], [[-30, -30], [30, 30]], [[0.5, 2], [3, 1]])


@posterior
def unequal_modes() -> Reference:
    return normals([0.5, 0.5], [-3, 3], [0.3, 1.5])


@posterior
def square_root() -> Reference:
    return on_grid(lambda x: normal(x, 0.5, 2) + normal(9, x**2, 0.1), x=cells(-4, 4, 10_000))


@posterior
def label_switching() -> Reference:
    (y,) = save("awkward/label-switching", y=default_rng(1).normal(np.repeat([-4, 6], [18, 22])))
    weights, mu = grid(lambda a, b: normal(a, 0, 10) + normal(b, 0, 10)
                       + sum(np.logaddexp(np.log(0.45) + normal(v, a), np.log(0.55) + normal(v, b)) for v in y), *[cells(-8, 10, 300)] * 2)
    return {"mu": moments(weights, np.column_stack(mu))}


@posterior
def cauchy_location() -> Reference:
    return on_grid(lambda mu: sum(stats.cauchy.logpdf(y, mu, 0.2) for y in [-8, -7.5, 6, 7]), mu=cells(-300, 300, 100_000))


@posterior
def egg_box() -> Reference:
    weights, x = grid(lambda a, b: 12 * np.cos(a) * np.cos(b) + 0.1 * a, *[cells(0, 4 * np.pi)] * 2)
    return {"x": moments(weights, np.column_stack(x))}


@posterior
def ring() -> Reference:
    return on_grid(lambda a, b: normal(5, np.hypot(a, b), 0.1) + 0.2 * a, a=cells(-6, 6), b=cells(-6, 6))


@posterior
def wrapped_phase() -> Reference:
    return on_grid(lambda phase: 200 * np.cos(phase - 0.03), phase=cells(0, 2 * np.pi, 100_000))


@posterior
def twelve_decades() -> Reference:
    return {"x": {"mean": [3e-6, -2e-3, 1, 4e3, -5e6], "sd": [1e-6, 1e-3, 1, 1e3, 1e6]}}


@posterior
def far_mean() -> Reference:
    return {"mu": {"mean": 1e7, "sd": 0.01}}


@posterior
def raw_years() -> Reference:
    year = np.arange(1990, 2020)
    year, y = save("awkward/raw-years", year=year, y=default_rng(2).normal(0.01 * (year - 2000) ** 2, 0.5))
    # The coefficients of the centred parabola keep their digits.
    to_raw = np.array([[1, -2005, 2005**2], [0, 1, -2 * 2005], [0, 0, 1]])
    design, prior = np.vander(year - 2005, 3, increasing=True), to_raw.T @ to_raw / 1e10
    sigma = cells(0.1, 2)
    covariance = np.linalg.inv(design.T @ design / sigma[:, None, None] ** 2 + prior)
    score = design.T @ y / sigma[:, None] ** 2
    mean = np.einsum("nij,nj->ni", covariance, score)
    weights = normalised(((mean * score).sum(1) + np.linalg.slogdet(covariance)[1] - y @ y / sigma**2) / 2 - len(y) * np.log(sigma) + normal(sigma, 0, 5))
    return Mixture(weights, {"b": (mean @ to_raw.T, np.einsum("ij,njk,ik->ni", to_raw, covariance, to_raw)), "sigma": (sigma, 0.0)}).reference()


@posterior
def tight_chain() -> Reference:
    return {"x": {"mean": 20, "sd": 10}}


@posterior
def enzyme() -> Reference:
    s = np.geomspace(1e-6, 2e-4, 12)
    s, rate = save("awkward/enzyme", s=s, rate=default_rng(3).normal(5e-8 * s / (2e-5 + s), 2e-9))
    return on_grid(lambda v, k: sum(normal(r, v * c / (k + c), 2e-9) for c, r in zip(s, rate)), v=cells(3e-8, 8e-8, 300), k=cells(1e-6, 6e-5, 300))


@posterior
def decay() -> Reference:
    t = np.linspace(0, 86400, 15)
    t, count = save("awkward/decay", t=t, count=default_rng(4).normal(1e7 * np.exp(-t / 3e4), 2e5))
    return on_grid(lambda amplitude, lifetime: sum(normal(y, amplitude * np.exp(-at / lifetime), 2e5) for at, y in zip(t, count)),
                   amplitude=cells(8e6, 12e6, 300), lifetime=cells(2e4, 4e4, 300))


@posterior
def two_groups() -> Reference:
    return centred_means([1, 3], 2, 10, 5)


@posterior
def alike_groups() -> Reference:
    """The spread has a tail like a t of 2 degrees of freedom up to 100, so it is judged by its quartiles."""
    y, tau = np.array([50.1, 49.8, 50, 50.2]), np.geomspace(1e-5, 500, 5000)
    log_likelihood = np.array([stats.multivariate_normal.logpdf(y, cov=1e4 + (1 + t * t) * np.eye(4)) for t in tau])
    weights = normalised(log_likelihood + normal(tau, 0, 100) + np.log(tau))
    return {"theta": centred_means(list(y), 1, 100, 100)["theta"], "tau": weighted_quartiles(weights, tau)}


@posterior
def crossed_effects() -> Reference:
    random, row, col = default_rng(5), np.repeat([1, 2, 3], 8), np.tile([1, 2, 3, 4], 6)
    row, col, y = save("awkward/crossed-effects", row=row, col=col, y=random.normal(3 + random.normal(0, 1, 3)[row - 1] + random.normal(0, 0.2, 4)[col - 1], 0.7))
    terms = {"mu": (np.ones(len(y)), 10.0), "a": (indicators(row), "s_a"), "b": (indicators(col), "s_b")}
    return linear_model(y, "sigma", terms, dict.fromkeys(["s_a", "s_b", "sigma"], half_normal(2))).reference()


@posterior
def three_rates() -> Reference:
    y, axis = np.array([0, 4, 19]), np.geomspace(1e-3, 150, 400)
    weights, (a, b) = grid(lambda a, b: stats.gamma.logpdf([a, b], 2, scale=5).sum(0) + stats.betabinom.logpmf(y[:, None], 20, a, b).sum(0), axis, axis)
    p = stats.beta(a[:, None] + y, b[:, None] + 20 - y)
    return Mixture(weights, {"a": (a, 0.0), "b": (b, 0.0), "p": (p.mean(), p.var())}).reference()


@posterior
def pumps() -> Reference:
    y, time, axis = np.array([0, 2, 9, 3, 20]), np.array([80, 15, 60, 2, 10]), np.geomspace(1e-4, 30, 400)
    weights, (shape, rate) = grid(lambda a, b: -a - b + stats.nbinom.logpmf(y[:, None], a, b / (b + time[:, None])).sum(0), axis, axis)
    rates = stats.gamma(shape[:, None] + y, scale=1 / (rate[:, None] + time))
    return Mixture(weights, {"shape": (shape, 0.0), "rate": (rate, 0.0), "lambda": (rates.mean(), rates.var())}).reference()


@posterior
def five_cauchys() -> Reference:
    return {"x": quartiles(stats.cauchy([0, 5, -5, 100, 0], [1, 0.1, 10, 1, 1000]).ppf)}


@posterior
def joint_student() -> Reference:
    return {"x": quartiles(stats.t(2).ppf)}


@posterior
def pareto() -> Reference:
    return {"x": quartiles(stats.pareto(1.2, scale=3).ppf)}


@posterior
def one_horseshoe() -> Reference:
    weights, (scale,) = grid(lambda s: stats.cauchy.logpdf(s, 0, 0.3) + normal(3, 0, np.hypot(s, 1)), np.geomspace(1e-6, 1e6, 10_000))
    shrinkage = scale**2 / (1 + scale**2)
    return {"b": moments(weights, 3 * shrinkage, shrinkage), "scale": weighted_quartiles(weights, scale)}


@posterior
def ratio() -> Reference:
    def given(r: Array) -> tuple[Array, Array]:
        variance = 1 / (1.01 + r * r)
        return variance * (1.5 + 6 * r), variance

    weights, (r,) = grid(lambda r: stats.cauchy.logpdf(r, 0, 5) + (given(r)[0] ** 2 / given(r)[1] + np.log(given(r)[1])) / 2, np.sinh(cells(-14, 14, 20_000)))
    return {"a": moments(weights, *given(r)), "r": weighted_quartiles(weights, r)}


@posterior
def wide_lognormal() -> Reference:
    return {"x": quartiles(stats.lognorm([1, 1.5, 2], scale=np.exp([0, 10, -10])).ppf)}


@posterior
def uniform_maximum() -> Reference:
    return {"top": exact(stats.pareto(10, scale=990))}


@posterior
def corner() -> Reference:
    weights, (total, share) = grid(lambda total, share: np.log(total) + total * (28 + 2 * share), cells(0, 1), cells(0, 1))
    return {"x": moments(weights, np.column_stack([total * share, total * (1 - share)]))}


@posterior
def far_tail() -> Reference:
    return {"x": exact(stats.truncnorm(8, np.inf))}


@posterior
def order_statistics() -> Reference:
    return {"x": exact(stats.beta(np.arange(1, 7), np.arange(6, 0, -1)))}


@posterior
def ball() -> Reference:
    return {"x": {"mean": 1, "sd": 8**-0.5}}


@posterior
def change_point() -> Reference:
    t, y = save("awkward/change-point", t=np.arange(1, 61), y=default_rng(6).poisson(np.repeat([4, 2], [22, 38])))
    before = np.arange(60)
    shape, rate = 1 + np.column_stack([np.cumsum(y) - y, y.sum() - np.cumsum(y) + y]), 0.2 + np.column_stack([before, len(t) - before])
    weights = normalised((special.gammaln(shape) - shape * np.log(rate)).sum(1))
    return Mixture(weights, {"at": (before + 0.5, 1 / 12), "rate": (shape / rate, shape / rate**2)}).reference()


@posterior
def islands() -> Reference:
    return {"x": moments(np.array([0.25, 0.75]), np.array([-41, 13]), np.array([4, 36]) / 12), "y": exact(stats.uniform())}


@posterior
def threshold() -> Reference:
    y = np.array([131.2, 130.4, 133.9, 130.9, 132.1, 130.6, 135, 131.5])
    return on_grid(lambda start, rate: normal(start, 100, 50) + 9 * np.log(rate) - rate * (1 + y.sum() - 8 * start), start=cells(120, 130.4), rate=cells(0, 4))
