"""The kinds of posterior that the default sampler's constants were chosen on, with simulated data."""
import numpy as np
from numpy.random import default_rng
from scipy import stats
from scipy.special import betaln, expit, log_expit, logit, softmax

from files import indicators, posterior, save
from quadrature import Array, Mixture, Reference, half_cauchy, half_normal, integrate, lattice, linear_model, moments, normalised, row_effects


def log_logistic(u: Array) -> Array:
    """The log Jacobian of expit."""
    return log_expit(u) + log_expit(-u)


def log_normal(x: Array, mean: Array | float, sd: Array | float) -> Array:
    return -(((x - mean) / sd) ** 2) / 2 - np.log(sd)


# Hierarchical models.


def normal_means(name: str, groups: int, tau: float, seed: int, centred: bool) -> Reference:
    random = default_rng(seed)
    se = random.integers(9, 19, groups)
    y, se = save(name, y=random.normal(random.normal(6, tau, groups), se), se=se)

    def variables(v: dict[str, Array]) -> dict[str, Array]:
        return {"mu": v["mu"], "tau": v["tau"], "theta": v["mu"] + v["effect"]} | ({} if centred else {"z": v["effect"] / v["tau"]})

    return linear_model(y, se, {"mu": (np.ones(groups), 5), "effect": (np.eye(groups), "tau")}, {"tau": half_cauchy(5)}, variables).reference()


@posterior
def schools_centred() -> Reference:
    return normal_means("tuned/schools", 8, 4, 1, centred=True)


@posterior
def schools_noncentred() -> Reference:
    return normal_means("tuned/schools", 8, 4, 1, centred=False)


@posterior
def sixty_schools() -> Reference:
    return normal_means("tuned/sixty-schools", 60, 4, 2, centred=True)


@posterior
def pilots() -> Reference:
    random = default_rng(3)
    group, scenario = np.divmod(np.arange(40), 8)
    y = random.normal(0.45 + random.normal(0, 0.04, 5)[group] + random.normal(0, 0.35, 8)[scenario], 0.22)
    group, scenario, y = save("tuned/pilots", treatment=group + 1, scenario=scenario + 1, y=y)
    terms = {"mu": (np.ones(40), 10), "a": (indicators(group), "sigma_a"), "b": (indicators(scenario), "sigma_b")}
    return linear_model(y, "sigma", terms, dict.fromkeys(["sigma_a", "sigma_b", "sigma"], half_normal(1)), lambda v: v | {"a": v["mu"] + v["a"]}).reference()


def varying_slopes(group: Array, x: Array, y: Array, mean_sd: float, scale_sd: float) -> Reference:
    member = indicators(group)
    terms = {"mu_a": (np.ones(len(y)), mean_sd), "mu_b": (x, mean_sd), "a": (member, "sigma_a"), "b": (member * x[:, None], "sigma_b")}
    scales = dict.fromkeys(["sigma_a", "sigma_b", "sigma"], half_normal(scale_sd))
    return linear_model(y, "sigma", terms, scales, lambda v: v | {"a": v["mu_a"] + v["a"], "b": v["mu_b"] + v["b"]}).reference()


@posterior
def rats() -> Reference:
    random = default_rng(4)
    rat, week = np.divmod(np.arange(150), 5)
    day = 7 * (week - 2)
    weight = random.normal(random.normal(243, 14, 30)[rat] + random.normal(6.2, 0.5, 30)[rat] * day, 6)
    return varying_slopes(*save("tuned/rats", rat=rat + 1, day=day, weight=weight.round()), mean_sd=1000, scale_sd=100)


def radon_data() -> list[Array]:
    random = default_rng(5)
    sizes = 1 + random.multinomial(919 - 85, normalised(random.normal(0, 1.2, 85)))
    county, floor = np.repeat(np.arange(85), sizes), random.random(919) < 0.17
    y = random.normal(random.normal(1.46, 0.33, 85)[county] + random.normal(-0.68, 0.3, 85)[county] * floor, 0.75)
    return save("tuned/radon", 3, county=county + 1, upstairs=floor, y=y)


def radon(centred: bool) -> Reference:
    county, floor, y = radon_data()
    terms = {"mu": (np.ones(len(y)), 10), "b": (floor, 10), "a": (indicators(county), "sigma_a")}

    def variables(v: dict[str, Array]) -> dict[str, Array]:
        return v | {"a": v["mu"] + v["a"]} | ({} if centred else {"z": v["a"] / v["sigma_a"]})

    return linear_model(y, "sigma", terms, dict.fromkeys(["sigma_a", "sigma"], half_normal(1)), variables).reference()


@posterior
def radon_centred() -> Reference:
    return radon(centred=True)


@posterior
def radon_noncentred() -> Reference:
    return radon(centred=False)


@posterior
def radon_slopes() -> Reference:
    return varying_slopes(*radon_data(), mean_sd=10, scale_sd=1)


@posterior
def seeds() -> Reference:
    random = default_rng(6)
    variety, extract = np.divmod(np.arange(21) % 4, 2)
    design = np.c_[np.ones(21), variety, extract, variety * extract]
    n = random.integers(4, 82, 21)
    r = random.binomial(n, expit(random.normal(design @ [-0.55, 0.1, 1.35, -0.8], 0.3)))
    save("tuned/seeds", variety=variety, extract=extract, n=n, r=r)
    p = (r + 0.5) / (n + 1)
    return row_effects(design, lambda eta: r * eta - n * np.logaddexp(0, eta), logit(p), n * p * (1 - p))


@posterior
def peregrines() -> Reference:
    random = default_rng(7)
    year = np.linspace(-1.95, 1.95, 40).round(2)
    design = np.vander(year, 4, increasing=True)
    count = random.poisson(np.exp(random.normal(design @ [4.2, 1.0, 0, -0.17], 0.1)))
    save("tuned/peregrines", year=year, count=count)
    return row_effects(design, lambda eta: count * eta - np.exp(eta), np.log(count), count)


@posterior
def rat_tumours() -> Reference:
    random = default_rng(8)
    n = random.choice([14, 19, 20, 20, 20, 24, 49, 50], 71)
    y = random.binomial(n, random.beta(2.2, 13.3, 71))
    save("tuned/rat-tumours", n=n, y=y)

    def shapes(u: Array) -> tuple[Array, Array]:
        return np.exp(u[:, 1:]) * expit(u[:, :1]), np.exp(u[:, 1:]) * expit(-u[:, :1])

    def log_density(u: Array) -> Array:
        a, b = shapes(u)
        return (betaln(a + y, b + n - y) - betaln(a, b)).sum(1) + (np.log(a * b) - 2.5 * np.log(a + b))[:, 0]

    points, weights = lattice(log_density, [-2, 3])
    a, b = shapes(points)
    theta = stats.beta.stats(a + y, b + n - y)
    return Mixture(weights, {"rate": (expit(points[:, 0]), 0.0), "log_size": (points[:, 1], 0.0), "theta": theta}).reference()


# Time series.


@posterior
def local_level() -> Reference:
    random = default_rng(9)
    (y,) = save("tuned/local-level", y=random.normal(random.normal(0, 0.4, 80).cumsum(), 1))
    terms = {"first": (np.ones(80), 10), "steps": (np.tri(80)[:, 1:], "tau")}

    def variables(v: dict[str, Array]) -> dict[str, Array]:
        return {"tau": v["tau"], "sigma": v["sigma"], "level": np.r_[v["first"], v["steps"]].cumsum(0)}

    return linear_model(y, "sigma", terms, dict.fromkeys(["tau", "sigma"], half_normal(2)), variables).reference()


@posterior
def volatility() -> Reference:
    """The midpoint rule for the three parameters, and forward-backward on a grid of standardised states."""
    random = default_rng(10)
    h = np.zeros(100)
    for t in range(100):
        h[t] = random.normal(0.9 * h[t - 1], 0.4)
    (y,) = save("tuned/volatility", y=random.normal(0, np.exp((h - 1) / 2)))
    z = np.linspace(-5, 5, 61)
    stationary = normalised(-(z**2) / 2)
    mu, sigma = (axis.ravel() for axis in np.meshgrid(np.arange(-3.6, 0.3, 0.13), np.arange(0.02, 1.1, 0.04)))
    nodes = []
    for phi in np.arange(0.2125, 1, 0.025):
        transition = softmax(-((z - phi * z[:, None]) ** 2) / (2 * (1 - phi**2)), axis=1)
        h = mu[:, None] + sigma[:, None] * z / np.sqrt(1 - phi**2)
        likelihood = np.exp(-(h + y[:, None, None] ** 2 * np.exp(-h)) / 2)
        log_weights = log_normal(mu, 0, 2) + stats.beta.logpdf(phi, 10, 2) + half_normal(1)(sigma)
        states, predicted = np.empty_like(likelihood), stationary
        for t in range(100):
            evidence = (predicted * likelihood[t]).sum(1, keepdims=True)
            likelihood[t] /= evidence
            states[t] = predicted * likelihood[t]
            predicted, log_weights = states[t] @ transition, log_weights + np.log(evidence[:, 0])
        later = 1.0
        for t in reversed(range(99)):
            later = (later * likelihood[t + 1]) @ transition.T
            states[t] *= later
        nodes.append((log_weights, mu, 0 * mu + phi, sigma, (states * h).sum(2).T, (states * h**2).sum(2).T))
    log_weights, mu, phi, sigma, first, second = map(np.concatenate, zip(*nodes))
    return Mixture(normalised(log_weights), {"mu": (mu, 0.0), "phi": (phi, 0.0), "sigma": (sigma, 0.0), "h": (first, second - first**2)}).reference()


@posterior
def ar5() -> Reference:
    random = default_rng(11)
    y = np.zeros(200)
    for t in range(5, 200):
        y[t] = random.normal(y[t - 5 : t] @ [-0.3, 0, 0.1, 0.44, 0.7], 0.15)
    (y,) = save("tuned/ar5", y=y)
    lags = np.column_stack([y[5 - k : -k] for k in range(1, 6)])
    return linear_model(y[5:], "sigma", {"a": (np.ones(195), 10), "b": (lags, 10)}, {"sigma": half_cauchy(2.5)}).reference()


@posterior
def arma11() -> Reference:
    shocks, y = default_rng(12).normal(0, 0.17, 200), np.zeros(200)
    for t in range(1, 200):
        y[t] = 0.95 * y[t - 1] + shocks[t] - 0.05 * shocks[t - 1]
    (y,) = save("tuned/arma11", y=y)

    def log_density(mu: Array, phi: Array, theta: Array, sigma: Array) -> Array:
        total = log_normal(mu, 0, 10) + log_normal(phi, 0, 2) + log_normal(theta, 0, 2) + half_cauchy(2.5)(sigma)
        last, error = mu, 0 * mu
        for value in y:
            last, error = value, value - mu - phi * last - theta * error
            total += log_normal(error, 0, sigma)
        return total

    return integrate(log_density, lambda mu, phi, theta, s: ({"mu": mu, "phi": phi, "theta": theta, "sigma": np.exp(s)}, s), [0.01, 0.9, 0.1, -2])


@posterior
def garch11() -> Reference:
    random, y, variance = default_rng(13), np.zeros(200), 0.25
    for t in range(200):
        y[t] = random.normal(5, variance**0.5)
        variance = 1.4 + 0.55 * (y[t] - 5) ** 2 + 0.3 * variance
    (y,) = save("tuned/garch11", y=y)

    def log_density(mu: Array, a0: Array, a1: Array, b1: Array) -> Array:
        total, variance = 0 * mu, 0.25 + 0 * mu
        for value in y:
            total += log_normal(value, mu, np.sqrt(variance))
            variance = a0 + a1 * (value - mu) ** 2 + b1 * variance
        return total

    def constrain(mu: Array, u: Array, v: Array, w: Array) -> tuple[dict[str, Array], Array]:
        parameters = {"mu": mu, "a0": np.exp(u), "a1": expit(v), "b1": expit(-v) * expit(w)}
        return parameters, u + log_logistic(v) + log_expit(-v) + log_logistic(w)

    return integrate(log_density, constrain, [5, 0.3, 0.2, 0.5])


# Mixtures.


@posterior
def hidden_markov() -> Reference:
    random, states = default_rng(14), np.zeros(100, int)
    for t in range(1, 100):
        states[t] = states[t - 1] ^ (random.random() < [0.33, 0.07][states[t - 1]])
    (y,) = save("tuned/hidden-markov", y=random.normal(3 + 6 * states))

    def log_density(p: Array, q: Array, mu: Array) -> Array:
        total, first = log_normal(mu, np.array([3, 10]), 1).sum(1), q / (p + q)
        for value in y:
            low, high = first * np.exp(log_normal(value, mu[:, 0], 1)), (1 - first) * np.exp(log_normal(value, mu[:, 1], 1))
            total += np.log(low + high)
            first = (low * (1 - p) + high * q) / (low + high)
        return total

    def constrain(u: Array, v: Array, low: Array, high: Array) -> tuple[dict[str, Array], Array]:
        return {"p": expit(u), "q": expit(v), "mu": np.c_[low, high]}, log_logistic(u) + log_logistic(v)

    return integrate(log_density, constrain, [-1, -2, 3, 9])


@posterior
def two_normals() -> Reference:
    random = default_rng(15)
    (y,) = save("tuned/two-normals", y=random.normal(np.where(random.random(300) < 0.62, -2.75, 2.85)))

    def log_density(w: Array, mu: Array, s: Array) -> Array:
        log_prior = (log_normal(mu, 0, 2) + log_normal(s, 0, 2)).sum(1) + 4 * np.log(w * (1 - w))
        return log_prior + sum(np.log((np.c_[w, 1 - w] * np.exp(log_normal(value, mu, s))).sum(1)) for value in y)

    def constrain(u: Array, low: Array, high: Array, s1: Array, s2: Array) -> tuple[dict[str, Array], Array]:
        return {"w": expit(u), "mu": np.c_[low, high], "s": np.exp(np.c_[s1, s2])}, log_logistic(u) + s1 + s2

    return integrate(log_density, constrain, [0.5, -2.7, 2.8, 0.1, 0.1])


@posterior
def loh() -> Reference:
    """The midpoint rule over the whole box, since there are two modes. With this seed, the minor one has 3% of the mass."""
    random = default_rng(4)
    n = random.integers(8, 24, 40)
    x, n = save("tuned/loh", x=random.binomial(n, np.where(random.random(40) < 0.83, 0.245, random.beta(1.25, 0.75, 40))), n=n)
    p = (np.arange(70) + 0.5) / 70
    gamma = 60 * p - 30
    size = 2 / expit(gamma)[:, None]
    narrow = stats.binom.pmf(x, n, p[:, None])
    wide = stats.betabinom.pmf(x, n, p[:, None, None] * size, (1 - p[:, None, None]) * size)
    mass = np.array([[(eta * row + (1 - eta) * wide).prod(-1) for row in narrow] for eta in p])
    mass /= mass.sum()
    axes = {"eta": p, "pi1": p, "pi2": p, "gamma": gamma}
    return {name: moments(np.moveaxis(mass, i, 0).sum((1, 2, 3)), values) for i, (name, values) in enumerate(axes.items())}


# Regressions.


def regression(design: Array, y: Array, prior_sd: float) -> Reference:
    terms = {"a": (np.ones(len(y)), prior_sd), "b": (design, prior_sd)}
    return linear_model(y, "sigma", terms, {"sigma": half_cauchy(prior_sd)}).reference()


@posterior
def earnings() -> Reference:
    random = default_rng(16)
    height = random.normal(67, 3.8, 300).round()
    height, y = save("tuned/earnings", 6, height=height, y=random.normal(1260 * height - 61_000, 19_000).round())
    return regression(height, y, 1e6)


@posterior
def warming() -> Reference:
    year = np.arange(3952, 4014)
    year, y = save("tuned/warming", year=year, y=default_rng(17).normal(9.3 + 0.02 * (year - 3982), 1.1))
    return regression(year, y, 100)


@posterior
def interaction() -> Reference:
    random = default_rng(18)
    school, iq = random.random(300) < 0.79, random.normal(100, 15, 300).round()
    y = random.normal(-11 + 51 * school + 0.97 * iq - 0.48 * school * iq, 18)
    school, iq, y = save("tuned/interaction", school=school, iq=iq, y=y.round())
    return regression(np.c_[school, iq, school * iq], y, 1000)


@posterior
def collinear() -> Reference:
    random = default_rng(19)
    x = random.normal(size=(120, 3)) @ random.normal(size=(3, 24)) + random.normal(size=(120, 24)) * np.geomspace(0.01, 1, 24)
    *columns, y = save("tuned/collinear", 4, **{f"x{k + 1}": x[:, k] for k in range(24)}, y=random.normal(8 + x @ random.normal(0, 0.5, 24), 0.12))
    return regression(np.column_stack(columns), y, 10)
