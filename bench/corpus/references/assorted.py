"""A third set of the same five kinds as awkward."""
import numpy as np
from numpy.random import default_rng
from scipy import stats

from files import posterior, save
from quadrature import (Array, Mixture, Reference, cells, centred_means, exact, grid, half_normal, linear_model, moments, normals, on_grid,
                        quartiles)

normal = stats.norm.logpdf


def least_squares(design: Array, y: Array, prior_precision: list[float]) -> tuple[Array, Array]:
    """The mean and the covariance of coefficients, given unit errors and normal priors around 0."""
    covariance = np.linalg.inv(design.T @ design + np.diag(prior_precision))
    return covariance @ design.T @ y, covariance


@posterior
def scattered_modes() -> Reference:
    return normals([0.1, 0.2, 0.3, 0.4], [[12, -3, 7], [-6, 9, 1], [2, 2, -14], [0, -8, 4]], [[0.5], [1], [0.7], [2]])


@posterior
def offset_modes() -> Reference:
    return normals([0.35, 0.65], [[4, 0, -2, 5, 1, 3], [-1, 3, 2, 0, -4, 6]], [[0.6], [1]])


@posterior
def two_ranges() -> Reference:
    return on_grid(lambda a, b: normal(a, 20, 40) + normal(b, 5, 40) + normal(50, np.hypot(a, b), 0.5) + normal(40, np.hypot(a - 60, b - 10), 0.5),
                   a=cells(20, 55, 400), b=cells(-40, 50))


@posterior
def comb() -> Reference:
    return on_grid(lambda x: normal(x, 3, 4) + 40 * np.cos(2 * np.pi * x), x=cells(-25, 31, 20_000))


@posterior
def prior_conflict() -> Reference:
    return on_grid(lambda x: stats.t.logpdf(x, 4) + stats.t.logpdf(30, 4, x, 1.2), x=cells(-200, 230, 20_000))


@posterior
def crossing() -> Reference:
    return normals([0.3, 0.7], [[0, 0], [0, 0]], [[8, 0.1], [0.1, 3]])


@posterior
def two_scales() -> Reference:
    law = stats.lognorm(0.2, scale=np.exp([-7, 7]))
    return {"x": moments(np.array([0.55, 0.45]), law.mean(), law.var())}


@posterior
def resonance() -> Reference:
    nm = np.arange(400, 700, 3)
    nm, y = save("assorted/resonance", nm=nm, y=default_rng(1).normal(9 / (1 + ((nm - 589) / 2) ** 2)))
    return on_grid(lambda centre, height: -0.2 * height - sum((v - height / (1 + ((at - centre) / 2) ** 2)) ** 2 / 2 for at, v in zip(nm, y)),
                   centre=cells(400, 700, 6000), height=cells(0, 16, 80))


@posterior
def charge() -> Reference:
    return {"q": {"mean": np.mean([1.61e-19, 1.58e-19, 1.62e-19]), "sd": 2e-21 / 3**0.5}}


@posterior
def timestamps() -> Reference:
    t, y = save("assorted/timestamps", 10, t=1.7e9 + 3600 * np.arange(20), y=default_rng(2).normal(0.1 * np.arange(20), 0.5))
    mean, covariance = least_squares(np.column_stack([np.ones(20), t - 1.7e9]) / 0.5, y / 0.5, [0, 0])
    to_raw = np.array([[1, -1.7e9], [0, 1]])
    return {name: {"mean": row @ mean, "sd": np.sqrt(row @ covariance @ row)} for name, row in zip("ab", to_raw)}


@posterior
def near_one() -> Reference:
    """The shapes are floats, since SciPy cubes whole numbers until they overflow."""
    return {"p": exact(stats.beta(9999996.0, 6.0))}


@posterior
def graded_rates() -> Reference:
    return {"rate": exact(stats.gamma(1 + np.array([3, 410, 39000, 4.1e6, 3.9e8, 4e10])))}


@posterior
def hyperbola() -> Reference:
    weights, (a, product) = grid(lambda a, p: stats.gamma.logpdf([a, p / a], 3).sum(0) - np.log(a) + normal(6, p, 0.02), np.geomspace(0.1, 60, 1000), cells(5.9, 6.1, 50))
    return {"a": moments(weights, a), "b": moments(weights, product / a)}


@posterior
def wave_ridge() -> Reference:
    weights, (a,) = grid(lambda a: normal(a, 0, 2), cells(-14, 14))
    return Mixture(weights, {"a": (a, 0.0), "b": (np.sin(2 * a), 0.05**2)}).reference()


@posterior
def power_law() -> Reference:
    x = np.geomspace(1e3, 1e6, 15)
    x, y = save("assorted/power-law", x=x, y=default_rng(3).lognormal(np.log(1e-9 * x**2.5), 0.2))
    mean, covariance = least_squares(np.column_stack([np.ones(15), np.log(x)]) / 0.2, np.log(y) / 0.2, [20**-2, 5**-2])
    return {"c": exact(stats.lognorm(covariance[0, 0] ** 0.5, scale=np.exp(mean[0]))), "e": {"mean": mean[1], "sd": covariance[1, 1] ** 0.5}}


@posterior
def three_labs() -> Reference:
    return centred_means([512, 540, 498], 1, 1000, 30)


@posterior
def vague_groups() -> Reference:
    return centred_means([5, -12, 3, 20, -7, 1, 9], 15, 1, 1)


@posterior
def short_walk() -> Reference:
    steps = np.tri(6)[:, 1:]
    return linear_model(np.array([2.1, 2.4, 1.9, 2.2, 2.6, 2.3]), np.full(6, 0.3), {"first": (np.ones(6), 10.0), "step": (steps, "tau")}, {"tau": half_normal(1)},
                        lambda v: {"level": v["first"] + steps @ v["step"], "tau": v["tau"]}).reference()


@posterior
def ridge_penalty() -> Reference:
    random = default_rng(4)
    x = random.normal(size=(4, 15))
    *x, y = save("assorted/ridge-penalty", **{f"x{i + 1}": column for i, column in enumerate(x)}, y=random.normal(0.3 * x[0]))
    return linear_model(y, "sigma", {"b": (np.column_stack(x), "tau")}, dict.fromkeys(["tau", "sigma"], half_normal(2))).reference()


@posterior
def shared_variances() -> Reference:
    y = np.array([0.3, -1.1, 2.5])
    weights, (scale,) = grid(lambda s: stats.gamma.logpdf(s, 2, scale=2) + stats.t.logpdf(y[:, None], 10, 0, np.sqrt(s / 5)).sum(0), cells(0, 80, 4000))
    v = stats.invgamma(5.5, scale=scale[:, None] + y**2 / 2)
    return Mixture(weights, {"scale": (scale, 0.0), "v": (v.mean(), v.var())}).reference()


@posterior
def two_counts() -> Reference:
    y = np.array([0, 37])
    weights, (m,) = grid(lambda m: stats.gamma.logpdf(m, 2, scale=10) + stats.nbinom.logpmf(y[:, None], 1, 1 / (1 + m)).sum(0), cells(0, 300, 6000))
    rate = stats.gamma(1 + y, scale=(m / (1 + m))[:, None])
    return Mixture(weights, {"m": (m, 0.0), "rate": (rate.mean(), rate.var())}).reference()


@posterior
def half_cauchys() -> Reference:
    return {"s": quartiles(stats.halfcauchy(scale=[1, 25]).ppf)}


@posterior
def low_student() -> Reference:
    return {"x": quartiles(stats.t(0.5, -20, 3).ppf)}


@posterior
def stretched() -> Reference:
    return {"x": quartiles(stats.weibull_min(0.3, scale=10).ppf)}


@posterior
def cauchy_chain() -> Reference:
    return dict.fromkeys("ab", quartiles(stats.cauchy(0, 2).ppf))


@posterior
def lighthouse() -> Reference:
    return on_grid(lambda along, out: normal(along, 0, 20) - 0.2 * out + sum(stats.cauchy.logpdf(y, along, out) for y in [-3.1, 4.2, 5, 6.3, 41]),
                   along=cells(-60, 70, 1300), out=cells(0, 60, 1200))


@posterior
def both_ends() -> Reference:
    gaps = np.geomspace(1e-6, 1e3, 800)
    weights, (below, above) = grid(lambda below, above: -10 * np.log(5.2 + below + above), gaps, gaps)
    return {"low": moments(weights, 14.2 - below), "high": moments(weights, 19.4 + above)}


@posterior
def diamond() -> Reference:
    return {"x": {"mean": 0, "sd": stats.beta(1, 5).moment(2) ** 0.5}}


@posterior
def hole() -> Reference:
    weights, (r, angle) = grid(lambda r, angle: np.log(r) - r * r / 2 + 0.3 * r * np.cos(angle), cells(3, 8), cells(0, 2 * np.pi))
    return {"x": moments(weights, np.column_stack([r * np.cos(angle), r * np.sin(angle)]))}


@posterior
def chequers() -> Reference:
    return on_grid(lambda a, b: np.where((np.floor(a) + np.floor(b)) % 2 == 0, normal(a, 0.5, 1.5) + normal(b, 0, 1.5), -np.inf), a=cells(-10, 10), b=cells(-10, 10))


@posterior
def arcsine() -> Reference:
    return {"p": exact(stats.beta([0.5, 0.2, 0.1], [0.5, 0.3, 0.6]))}


@posterior
def stationary() -> Reference:
    weights, (total, b) = grid(lambda total, b: normal(total - b, 1.4, 0.05) + normal(b, -0.3, 0.05), cells(0.6, 1), cells(-0.8, 0.1))
    return {"a": moments(weights, total - b), "b": moments(weights, b)}
