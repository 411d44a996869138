"""Posterior moments by the trapezoid rule, with effects integrated out where that can be done."""
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, optimize, special, stats

Array = NDArray[np.float64]
# For each variable, its mean and sd or its quartiles, under the names that a posterior's file uses.
Reference = dict[str, dict[str, ArrayLike]]
LogPrior = Callable[[Array], Array]


def half_normal(scale: float) -> LogPrior:
    return lambda x: -((x / scale) ** 2) / 2


def half_cauchy(scale: float) -> LogPrior:
    return lambda x: -np.log1p((x / scale) ** 2)


def normalised(log_weights: Array) -> Array:
    return np.exp(log_weights - special.logsumexp(log_weights))


def moments(weights: Array, means: Array, variances: ArrayLike = 0.0) -> dict[str, ArrayLike]:
    """The moments of a mixture whose components lie along the first axis."""
    mean = weights @ means
    return {"mean": mean, "sd": np.sqrt(weights @ ((means - mean) ** 2 + variances))}


def lattice(log_density: Callable[[Array], Array], start: Sequence[float], depth: float = 14) -> tuple[Array, Array]:
    """The points and weights of a lattice that spreads from the mode until the density has fallen by e^depth.

    log_density takes a point in each row. The lattice follows the axes of the normal at the mode. The
    rule's error falls exponentially with the step, so most of a standard deviation is fine enough.
    """
    d = len(start)

    def height(x: Array) -> float:
        return float(log_density(x[None])[0])

    mode = optimize.minimize(lambda x: -height(x), start, method="Nelder-Mead", options={"maxfev": 10_000}).x
    h = 1e-3
    steps = h * np.eye(d)
    hessian = np.array([[height(mode + a + b) - height(mode + a - b) - height(mode - a + b) + height(mode - a - b) for a in steps] for b in steps])
    axes = (0.25 if d <= 2 else 0.6 if d <= 4 else 0.8) * np.linalg.cholesky(np.linalg.inv(-hessian / (4 * h * h)))

    # A node's number has its coordinates as digits.
    radix, floor = 2**12, height(mode) - depth
    places = radix ** np.arange(d)
    points, heights = [], []
    frontier = np.array([radix // 2 * places.sum()])
    seen = set(frontier.tolist())
    while len(frontier):
        points.append(mode + (frontier[:, None] // places % radix - radix // 2) @ axes.T)
        heights.append(log_density(points[-1]))
        neighbours = set((frontier[heights[-1] > floor, None] + np.r_[places, -places]).ravel().tolist()) - seen
        seen |= neighbours
        frontier = np.array(sorted(neighbours), dtype=np.int64)
    return np.concatenate(points), normalised(np.concatenate(heights))


def integrate(log_density: Callable[..., Array], constrain: Callable[..., tuple[dict[str, Array], Array]], start: Sequence[float]) -> Reference:
    """The moments of a few parameters. constrain takes unbounded coordinates to them and to the log Jacobian."""

    def unconstrained(u: Array) -> Array:
        parameters, log_jacobian = constrain(*u.T)
        return log_density(**parameters) + log_jacobian

    points, weights = lattice(unconstrained, start)
    return {name: moments(weights, values) for name, values in constrain(*points.T)[0].items()}


@dataclass
class Mixture:
    """A posterior as a weighted sum over nodes, with each variable's mean and variance at every node."""

    weights: Array
    conditional: dict[str, tuple[Array, ArrayLike]]

    def reference(self) -> Reference:
        return {name: moments(self.weights, *given) for name, given in self.conditional.items()}


def linear_model(
    y: Array,
    noise: str | Array,
    terms: Mapping[str, tuple[Array, str | float]],
    scales: Mapping[str, LogPrior],
    variables: Callable[[dict[str, Array]], dict[str, Array]] = lambda v: v,
) -> Mixture:
    """The posterior of y ~ normal(sum of design @ coefficients, noise), which is normal once the scales are given.

    Each term has a design and the sd of its coefficients' normal prior. That sd and the noise are numbers or
    name one of the scales. variables gives what the model calls its parameters, linearly in the coefficients.
    """
    designs = [np.reshape(design, (len(y), -1)).astype(float) for design, _ in terms.values()]
    sizes = [design.shape[1] for design in designs]
    row_sd = np.ones(len(y)) if isinstance(noise, str) else noise
    x, y = np.hstack(designs) / row_sd[:, None], y / row_sd
    gram, xy = x.T @ x, x.T @ y

    def given(log_scales: Array) -> tuple[float, Array, Array, Array]:
        """The log marginal density, the prior sds, and the mean and the precision's factor of the coefficients over those."""
        value = dict(zip(scales, np.exp(log_scales)))
        sigma = value[noise] if isinstance(noise, str) else 1.0
        sds = np.repeat([value[sd] if isinstance(sd, str) else sd for _, sd in terms.values()], sizes)
        factor = linalg.cholesky(np.eye(len(sds)) + gram * np.outer(sds, sds) / sigma**2, check_finite=False)
        z = linalg.cho_solve((factor, False), sds * xy / sigma**2, check_finite=False)
        residuals = (y - x @ (sds * z)) / sigma
        log_prior = sum(prior(value[name]) for name, prior in scales.items()) + log_scales.sum()
        return log_prior - (residuals @ residuals + z @ z) / 2 - np.log(np.diag(factor)).sum() - len(y) * np.log(sigma), sds, z, factor

    points, weights = lattice(lambda u: np.array([given(point)[0] for point in u]), [np.log(y.std() / 2 or 1)] * len(scales))
    nodes = []
    for point in points:
        _, sds, z, factor = given(point)
        # The first column is the mean, and the others are a root of the covariance. A linear map keeps them so.
        columns = sds[:, None] * np.c_[z, linalg.lapack.dtrtri(factor)[0]]
        values = dict(zip(terms, np.split(columns, np.cumsum(sizes)[:-1])))
        values |= {name: np.array([[value]]) for name, value in zip(scales, np.exp(point))}
        nodes.append({name: (v[:, 0].copy(), (v[:, 1:] ** 2).sum(1)) for name, v in variables(values).items()})
    return Mixture(weights, {name: (np.array([n[name][0] for n in nodes]), np.array([n[name][1] for n in nodes])) for name in nodes[0]})


def row_effects(design: Array, log_likelihood: Callable[[Array], Array], guess: Array, information: Array) -> Reference:
    """The posterior of a generalised linear model in eta = design @ beta + effect, with an effect for each row.

    The priors are beta ~ normal(0, 10), effect ~ normal(0, sigma) and sigma ~ half_normal(1). Each effect is
    integrated out by Gauss-Hermite, around where it would lie if its row said eta ~ normal(guess, 1 / information).
    """
    z, w = np.polynomial.hermite_e.hermegauss(12)

    def given(u: Array) -> tuple[Array, Array]:
        """The effects' nodes and their log weights, by point, node and row."""
        linear, sigma = (u[:, :-1] @ design.T)[:, None], np.exp(u[:, -1])[:, None, None]
        variance = 1 / (information + sigma**-2)
        effects = variance * information * (guess - linear) + np.sqrt(variance) * z[:, None]
        rule = (np.log(w) + z**2 / 2)[:, None] + np.log(variance) / 2
        return effects, rule + log_likelihood(linear + effects) - (effects / sigma) ** 2 / 2 - np.log(sigma)

    def log_density(u: Array) -> Array:
        log_prior = -(u[:, :-1] ** 2).sum(1) / 200 - np.exp(2 * u[:, -1]) / 2 + u[:, -1]
        return log_prior + special.logsumexp(given(u)[1], axis=1).sum(1)

    points, weights = lattice(log_density, [*np.linalg.lstsq(design, guess)[0], -1], depth=12)
    first, second = [], []
    for chunk in np.array_split(points, len(points) // 1000):
        effects, log_weights = given(chunk)
        shares = special.softmax(log_weights, axis=1)
        first.append((shares * effects).sum(1))
        second.append((shares * effects**2).sum(1))
    mean = np.concatenate(first)
    conditional = {"beta": (points[:, :-1], 0.0), "sigma": (np.exp(points[:, -1]), 0.0), "effect": (mean, np.concatenate(second) - mean**2)}
    return Mixture(weights, conditional).reference()


def cells(low: float, high: float, count: int = 1000) -> Array:
    """The midpoints of equal cells."""
    return low + (np.arange(count) + 0.5) * (high - low) / count


def grid(log_density: Callable[..., Array], *axes: Array) -> tuple[Array, list[Array]]:
    """The weights and the coordinates of all the points of a product of axes, which need not be evenly spaced."""
    points = [x.ravel() for x in np.meshgrid(*axes, indexing="ij")]
    log_volumes = sum(np.log(x.ravel()) for x in np.meshgrid(*map(np.gradient, axes), indexing="ij"))
    return normalised(log_density(*points) + log_volumes), points


def on_grid(log_density: Callable[..., Array], **axes: Array) -> Reference:
    weights, points = grid(log_density, *axes.values())
    return {name: moments(weights, x) for name, x in zip(axes, points)}


def exact(law: stats.rv_continuous) -> dict[str, ArrayLike]:
    return {"mean": law.mean(), "sd": law.std()}


def quartiles(quantile: Callable[[float], ArrayLike]) -> dict[str, ArrayLike]:
    return {"q25": quantile(0.25), "median": quantile(0.5), "q75": quantile(0.75)}


def weighted_quartiles(weights: Array, x: Array) -> dict[str, ArrayLike]:
    values, at = np.unique(x, return_inverse=True)
    masses = np.bincount(at, weights)
    return quartiles(lambda p: np.interp(p, np.cumsum(masses) - masses / 2, values))


def normals(weights: list[float], means: list[float] | list[list[float]], sds: list[float] | list[list[float]]) -> Reference:
    return {"x": moments(np.array(weights), np.array(means, dtype=float), np.square(sds))}


def centred_means(y: list[float], se: float, mu_sd: float, tau_scale: float) -> Reference:
    terms = {"mu": (np.ones(len(y)), mu_sd), "effect": (np.eye(len(y)), "tau")}
    return linear_model(np.array(y), np.full(len(y), se), terms, {"tau": half_normal(tau_scale)},
                        lambda v: {"mu": v["mu"], "tau": v["tau"], "theta": v["mu"] + v["effect"]}).reference()
