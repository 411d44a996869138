"""A second set of the same five kinds as awkward."""
import numpy as np
from numpy.random import default_rng
from scipy import optimize, special, stats

from files import indicators, posterior, save
from quadrature import (Array, Mixture, Reference, cells, centred_means, exact, grid, half_normal, linear_model, moments, normals, on_grid,
                        quartiles, weighted_quartiles)

normal = stats.norm.logpdf


@posterior
def himmelblau() -> Reference:
    return on_grid(lambda a, b: -((a**2 + b - 11) ** 2) - (a + b**2 - 7) ** 2, a=cells(-6, 6), b=cells(-6, 6))


@posterior
def aliasing() -> Reference:
    t, y = save("varied/aliasing", t=np.arange(20), y=default_rng(1).normal(np.cos(2 * np.pi * 0.13 * np.arange(20)), 0.3))
    return on_grid(lambda f: -f + normal(y, np.cos(2 * np.pi * f[:, None] * t), 0.3).sum(1), f=cells(0, 3, 60_000))


@posterior
def cubic_roots() -> Reference:
    return on_grid(lambda x: normal(x, 0, 3) + normal(1, x**3 - 3 * x, 0.02), x=cells(-3, 3, 60_000))


@posterior
def sign_flip() -> Reference:
    return normals([0.1, 0.9], [-2, 2], [0.2, 0.2])


@posterior
def minor_mode() -> Reference:
    return normals([0.02, 0.98], [25, 0], [1, 1])


@posterior
def concentric() -> Reference:
    return normals([0.6, 0.4], [0, 0], [0.1, 5])


@posterior
def two_decays() -> Reference:
    t = np.geomspace(0.05, 10, 16)
    t, y = save("varied/two-decays", t=t, y=default_rng(2).normal(np.exp(-0.3 * t) + np.exp(-4 * t), 0.02))
    weights, k = grid(lambda a, b: stats.lognorm.logpdf([a, b], 1).sum(0) + sum(normal(v, np.exp(-a * at) + np.exp(-b * at), 0.02) for at, v in zip(t, y)),
                      *[np.geomspace(0.1, 10, 600)] * 2)
    return {"k": moments(weights, np.column_stack(k))}


@posterior
def hypercube() -> Reference:
    return normals([0.3, 0.7], [-4, 4], [0.4, 0.4])


@posterior
def two_moons() -> Reference:
    return on_grid(lambda a, b: normal(2, np.hypot(a, b), 0.1) + np.logaddexp(normal(a, -2, 0.3), np.log(3) + normal(a, 2, 0.3)), a=cells(-3, 3), b=cells(-3, 3))


@posterior
def two_lines() -> Reference:
    x = np.repeat([-3, -2, -1, 1, 2, 3], 2)
    x, y = save("varied/two-lines", x=x, y=default_rng(3).normal(np.tile([2, -1], 6) * x, 0.1))
    return on_grid(lambda a, b: normal([a, b], 0, 5).sum(0) + sum(stats.cauchy.logpdf(v, a + b * at, 0.3) for at, v in zip(x, y)), a=cells(-12, 12), b=cells(-5, 6))


@posterior
def rare_event() -> Reference:
    return {"p": exact(stats.beta(4, 1e9 - 2))}


@posterior
def huge_count() -> Reference:
    return {"rate": exact(stats.gamma(2e10 + 1, scale=1 / (1 + 1e-12)))}


@posterior
def arrhenius() -> Reference:
    kelvin = np.arange(290, 335, 5)
    kelvin, k = save("varied/arrhenius", kelvin=kelvin, k=default_rng(4).lognormal(30 - 8e4 / (8.314 * kelvin), 0.02))
    design, prior = np.column_stack([np.ones(len(k)), -1 / (8.314 * kelvin)]) / 0.02, np.diag([10.0**-2, 5e4**-2])
    covariance = np.linalg.inv(design.T @ design + prior)
    mean, sd = covariance @ (design.T @ np.log(k) / 0.02 + prior @ [25, 5e4]), np.sqrt(np.diag(covariance))
    return {"a": exact(stats.lognorm(sd[0], scale=np.exp(mean[0]))), "energy": {"mean": mean[1], "sd": sd[1]}}


@posterior
def rosenbrock() -> Reference:
    weights, (a,) = grid(lambda a: normal(a, 1), cells(-8, 10))
    return Mixture(weights, {"a": (a, 0.0), "b": (a * a, 0.05**2), "c": (a * a - a, 2 * 0.05**2)}).reference()


@posterior
def narrow_bounds() -> Reference:
    return {"x": exact(stats.uniform(1e6, 0.01)), "y": {"mean": 0.5, "sd": (1 / 12 + 0.01) ** 0.5}}


@posterior
def known_sum() -> Reference:
    return {"x": {"mean": 25, "sd": 100 * 0.75**0.5}}


@posterior
def dose_response() -> Reference:
    dose = np.arange(1, 7) * 1e4
    dose, dead = save("varied/dose-response", dose=dose, dead=default_rng(5).binomial(30, special.expit(1e-4 * (dose - 3e4))))
    return on_grid(lambda mid, slope: sum(stats.binom.logpmf(y, 30, special.expit(slope * (x - mid))) for x, y in zip(dose, dead)),
                   mid=cells(0, 6e4, 400), slope=cells(0, 3e-4, 400))


@posterior
def one_group() -> Reference:
    return centred_means([4], 0.5, 3, 2)


@posterior
def sharp_groups() -> Reference:
    return centred_means([1.2, -0.7, 3.1, 0.4, 2.2], 0.02, 10, 5)


@posterior
def nested_groups() -> Reference:
    random, plot = default_rng(6), np.repeat(np.arange(1, 7), 3)
    site, plot, y = save("varied/nested-groups", site=(plot + 2) // 3, plot=plot, y=random.normal(1 + random.normal(0, 0.4, 6)[plot - 1], 0.5))
    terms = {"mu": (np.ones(len(y)), 5.0), "a": (indicators(site), "s_a"), "b": (indicators(plot), "s_b")}
    return linear_model(y, np.full(len(y), 0.5), terms, dict.fromkeys(["s_a", "s_b"], half_normal(1))).reference()


@posterior
def three_slopes() -> Reference:
    random, g = default_rng(7), np.repeat([1, 2, 3], 10)
    x = random.uniform(100, 500, 30)
    g, x, y = save("varied/three-slopes", g=g, x=x, y=random.normal(0.2 * x, 4))
    return linear_model(y, "sigma", {"b": (x, 1.0), "u": (indicators(g) * x[:, None], "tau")}, {"tau": half_normal(0.1), "sigma": half_normal(10)}).reference()


@posterior
def vague_variance() -> Reference:
    y = np.array([0.5, -1.4, 2.2, 0.1, 1.6, -0.6])
    weights, (v,) = grid(lambda v: stats.invgamma.logpdf(v, 0.001, scale=0.001)
                         + np.array([stats.multivariate_normal.logpdf(y, cov=100 + (1 + w) * np.eye(6)) for w in v]), np.geomspace(1e-5, 1e5, 3000))
    variance = 1 / (0.01 + 6 / (1 + v))
    mu, kept = variance * y.sum() / (1 + v), (v / (1 + v))[:, None]
    theta = (kept * y + (1 - kept) * mu[:, None], kept + (1 - kept) ** 2 * variance[:, None])
    return Mixture(weights, {"mu": (mu, variance), "theta": theta}).reference() | {"v": weighted_quartiles(weights, v)}


@posterior
def concentration() -> Reference:
    y = np.array([14, 0, 1, 5])
    weights, (alpha,) = grid(lambda a: -a + stats.dirichlet_multinomial.logpmf(y, np.outer(a, np.ones(4)), 20), np.geomspace(1e-5, 40, 3000))
    p = stats.beta(alpha[:, None] + y, 3 * alpha[:, None] + 20 - y)
    return Mixture(weights, {"alpha": (alpha, 0.0), "p": (p.mean(), p.var())}).reference()


@posterior
def degrees_of_freedom() -> Reference:
    (y,) = save("varied/degrees-of-freedom", y=default_rng(8).standard_t(2, 25))
    return on_grid(lambda nu, sigma: stats.gamma.logpdf(nu, 2, scale=10) + stats.cauchy.logpdf(sigma, 0, 2) + sum(stats.t.logpdf(v, nu, 0, sigma) for v in y),
                   nu=np.geomspace(0.1, 250, 300), sigma=np.geomspace(0.05, 20, 300))


@posterior
def inverse_gamma() -> Reference:
    return {"x": quartiles(stats.invgamma([0.7, 1], scale=[1, 500]).ppf)}


@posterior
def deep_funnel() -> Reference:
    weights, (v,) = grid(lambda v: normal(v, 0, 3), cells(-20, 20))
    upper = optimize.brentq(lambda x: weights @ special.ndtr(x * np.exp(-v / 2)) - 0.75, 0, 10)
    return {"v": {"mean": 0, "sd": 3}, "x": {"q25": -upper, "median": 0, "q75": upper}}


@posterior
def two_observations() -> Reference:
    return {"mu": quartiles(stats.cauchy(4, 1).ppf), "sigma": quartiles(lambda p: np.sqrt(stats.invgamma(0.5).ppf(p)))}


@posterior
def separation() -> Reference:
    margins = np.array([2, 1, 0.5, 0.3, 1, 2])
    weights, (b,) = grid(lambda b: stats.cauchy.logpdf(b, 0, 2.5) + special.log_expit(b[:, None] * margins).sum(1), np.sinh(cells(-5, 16, 20_000)))
    return {"b": weighted_quartiles(weights, b)}


@posterior
def lasso() -> Reference:
    weights, (a, total) = grid(lambda a, total: -abs(a) - abs(total - a) + normal(6, total, 0.05), cells(-8, 14, 2200), cells(5.7, 6.3, 100))
    return {"a": moments(weights, a), "b": moments(weights, total - a)}


@posterior
def ranked_shares() -> Reference:
    weights, (total, share) = grid(lambda total, share: 51 * np.log(total) + 20 * np.log1p(-total) + 40 * np.log(share) + 10 * np.log1p(-share),
                                   cells(0, 1), cells(0, 0.5))
    return {"p": moments(weights, np.column_stack([total * share, total * (1 - share), 1 - total]))}


@posterior
def shell() -> Reference:
    weights, (r,) = grid(lambda r: 2 * np.log(r), cells(3.6**0.5, 2))
    mean = np.array([0, 0, weights @ r / 2])
    return {"x": {"mean": mean, "sd": np.sqrt(weights @ r**2 / 3 - mean**2)}}


@posterior
def staircase() -> Reference:
    return {"x": {"mean": 12.5, "sd": (12 + 1 / 12) ** 0.5}}


@posterior
def isotonic() -> Reference:
    def means(first: Array, gap: Array, next_gap: Array) -> Array:
        return np.column_stack([first, first + gap, first + gap + next_gap])

    weights, points = grid(lambda *u: normal([3, 2, 0], means(*u), 0.3).sum(1), cells(0, 3, 60), cells(0, 0.9, 150), cells(0, 0.9, 150))
    return {"mu": moments(weights, means(*points))}


@posterior
def rounded() -> Reference:
    return on_grid(lambda mu: normal(mu, 250, 30), mu=cells(271.9, 272.1))


@posterior
def wedge() -> Reference:
    x = stats.gamma(2, scale=10)
    return {"x": exact(x), "y": {"mean": 0, "sd": 0.01 * (x.moment(2) / 3) ** 0.5}}
