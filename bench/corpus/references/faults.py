"""Posteriors on which a default fit has gone wrong."""
import random

import numpy as np
from numpy.random import default_rng
from scipy import special, stats
from scipy.integrate import cumulative_trapezoid

from files import CORPUS, indicators, load, posterior, save
from quadrature import Array, Mixture, Reference, half_normal, integrate, linear_model, moments, normalised


def beta(a: Array | float, b: Array | float) -> dict[str, Array]:
    return {"mean": stats.beta.mean(a, b), "sd": stats.beta.std(a, b)}


def indicator(p: float) -> dict[str, float]:
    return {"mean": p, "sd": (p * (1 - p)) ** 0.5}


@posterior
def laplace70() -> Reference:
    return {"x": {"mean": 0, "sd": 2**0.5}}


@posterior
def no_start() -> Reference:
    return {"x": beta(1, 10)}


@posterior
def sparse_beta_upper_bound() -> Reference:
    return {"p": beta(10.01, 0.01), "miss": beta(0.01, 10.01)}


@posterior
def sparse_dirichlet() -> Reference:
    alpha = np.array([12, 0, 5, 0, 3]) + 0.005
    return {"p": beta(alpha, alpha.sum() - alpha)}


@posterior
def vague_gamma() -> Reference:
    rate = stats.gamma(0.001, scale=1 / 5.001)
    return {"rate": {"mean": rate.mean(), "sd": rate.std()}, "above": indicator(rate.sf(0.01))}


@posterior
def spike() -> Reference:
    prior = np.array([0.001, 2]) ** 2
    shrinkage = prior / (prior + 1)
    return {"b": moments(normalised(stats.norm.logpdf(2.5, 0, np.sqrt(prior + 1))), 2.5 * shrinkage, shrinkage)}


@posterior
def spike_among_many() -> Reference:
    return spike()


@posterior
def narrow_peak() -> Reference:
    x = np.r_[0, np.linspace(612.9, 613.5, 60_001), 1000]
    mass = cumulative_trapezoid(np.exp(30 * np.exp(-(((x - 613.2) / 0.03) ** 2) / 2)), x, initial=0)
    return {"x": dict(zip(["q25", "median", "q75"], np.interp([0.25, 0.5, 0.75], mass / mass[-1], x)))}


@posterior
def sine() -> Reference:
    t, y = load("faults/sine")
    period = np.geomspace(1, 50, 40_000)
    angle = 2 * np.pi * t / period[:, None]
    design = np.stack([np.cos(angle), np.sin(angle)], axis=1) / 0.5
    covariance = np.linalg.inv(np.eye(2) + design @ design.transpose(0, 2, 1))
    score = design @ y / 0.5
    mean = np.einsum("nij,nj->ni", covariance, score)
    weights = normalised(((mean * score).sum(1) + np.linalg.slogdet(covariance)[1]) / 2 + np.log(period))
    return Mixture(weights, {"period": (period, 0.0), "a": (mean[:, 0], covariance[:, 0, 0]), "b": (mean[:, 1], covariance[:, 1, 1])}).reference()


def penguin_masses(species: Array, island: Array, flipper: Array, male: Array, mass: Array) -> Reference:
    flat = 1e6
    terms = {"a": (indicators(species), 1e4), "b": (flipper, flat), "bsex": (male, flat), "u": (indicators(island), "tau")}
    mixture = linear_model(mass, "sigma", terms, {"tau": half_normal(200), "sigma": half_normal(flat)})
    mean, variance = mixture.conditional["u"]
    return mixture.reference() | {"u3_negative": indicator(mixture.weights @ special.ndtr(-mean / np.sqrt(variance))[:, 2])}


@posterior
def penguins() -> Reference:
    rows = np.genfromtxt(CORPUS / "../../../shared/data/penguins.csv", delimiter=",", names=True, dtype=None)
    return penguin_masses(*(rows[name] for name in rows.dtype.names))


@posterior
def penguins_simulated() -> Reference:
    """One species lives on all three islands, and the others on one each. The islands have no effect."""
    generator = default_rng(1)
    sizes = [44, 55, 47, 68, 119]
    species, island, male = np.repeat([0, 0, 0, 1, 2], sizes), np.repeat([0, 1, 2, 1, 0], sizes), np.arange(333) % 2
    flipper = generator.normal(np.array([187, 192, 214])[species] + 7 * male, 5.7).round()
    mass = generator.normal(np.array([-365, -450, 470])[species] + 20 * flipper + 530 * male, 295).round()
    return penguin_masses(*save("faults/penguins-simulated", species=species + 1, island=island + 1, flipper=flipper, male=male, mass=mass))


def lorenz63_path(s: Array, rho: Array, beta: Array, steps: int = 5) -> Array:
    """The states at 50 times that are so many Runge-Kutta steps apart, by time, coordinate and point."""

    def rates(state: Array) -> Array:
        x, y, z = state
        return np.array([s * (y - x), x * (rho - z) - y, x * y - beta * z])

    h, path = 0.1 / steps, [np.outer([1.0, 1.0, 20.0], np.ones_like(s))]
    for _ in range(50 * steps):
        a = rates(path[-1])
        b = rates(path[-1] + h / 2 * a)
        c = rates(path[-1] + h / 2 * b)
        path.append(path[-1] + h / 6 * (a + 2 * b + 2 * c + rates(path[-1] + h * c)))
    return np.array(path[steps::steps])


@posterior
def lorenz63() -> Reference:
    """The mode at the true constants. The others lie hundreds of log units below it."""
    noise = random.Random(1)
    x, y, z = np.array([[u + noise.gauss(0, 2) for u in state] for state in lorenz63_path(*np.array([[10], [28], [8 / 3]]))[..., 0]]).T
    seen = np.column_stack(save("faults/lorenz63", 10, x=x, y=y, z=z))[..., None]
    return lorenz63_mode(seen, 5)


@posterior
def lorenz63_formula() -> Reference:
    """The same, with steps short enough to follow the equations themselves."""
    return lorenz63_mode(np.column_stack(load("faults/lorenz63"))[..., None], 30)


def lorenz63_mode(seen: Array, steps: int) -> Reference:
    return integrate(
        lambda s, rho, beta: -((lorenz63_path(s, rho, beta, steps) - seen) ** 2).sum((0, 1)) / 8,
        lambda s, rho, beta: ({"s": s, "rho": rho, "beta": beta}, 0 * s),
        [10, 28, 8 / 3],
    )


@posterior
def anneal_unscaled_mixture() -> float:
    """The best of 20 runs of EM."""
    rows, generator, heights = np.column_stack(load("faults/anneal-unscaled-mixture")), default_rng(1), []
    for _ in range(20):
        weights, means, sds = np.full(2, 0.5), generator.choice(rows, 2, replace=False), np.tile(rows.std(0), (2, 1))
        for _ in range(500):
            joint = np.log(weights) + stats.norm.logpdf(rows[:, None], means, sds).sum(-1)
            responsibilities = special.softmax(joint, axis=1)
            shares = responsibilities / responsibilities.sum(0)
            weights, means = responsibilities.mean(0), shares.T @ rows
            sds = np.maximum(np.sqrt(shares.T @ rows**2 - means**2), 1e-4)
        heights.append(special.logsumexp(joint, axis=1).sum())
    return max(heights)
