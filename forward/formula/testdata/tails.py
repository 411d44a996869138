"""Writes the reference values of tails_test.go, from textbook formulas in 700-digit arithmetic.

    python tails.py > tails.tsv

It needs mpmath. A line of the output is an expression, a tab, and its cases, between
semicolons. A case is the values of x, a, b and c that the expression uses, then its own.
"""

from collections.abc import Callable, Iterable
from itertools import product

from mpmath import atan, betainc, cosh, erfc, exp, gammainc, inf, log, loggamma, mp, mpf, pi, sinh, sqrt, tanh

mp.dps = 700

REAL = [-1e100, -1e12, -800, -40, 0.3, 40, 800, 1e12, 1e100]
LOGIT = [-1e18, -1e9, -800, -40, 0.3, 40, 800, 1e9, 1e18]
POSITIVE = [1e-300, 1e-20, 0.7, 900, 1e20, 1e300]
SCALE = [1e-100, 1e-9, 1.5, 1e9, 1e100]
SHAPE = [1e-300, 1e-9, 1, 2.5, 1e4]
COUNT = [0, 1, 7, 1000, 1e9]
PROPORTION = [1e-300, 1e-20, 0.3, 1 - 2**-53]
PROBABILITY = [0, *PROPORTION, 1]


def expression(text: str, f: Callable[..., mpf], *axes: Iterable[float]) -> None:
    cases = []
    for point in product(*axes):
        value = f(*map(mpf, point))
        # Beyond this, a step on the way may overflow.
        if abs(value) < 1e290 or value == -inf:
            cases.append(" ".join([*map(repr, point), f"{float(value):.15g}"]))
    print(text, ";".join(cases), sep="\t")


def law(text: str, f: Callable[..., mpf], *axes: Iterable[float]) -> None:
    expression(f"x ~ {text}", f, *axes)


def tails(text: str, f: Callable[..., tuple[mpf, mpf]], *axes: Iterable[float]) -> None:
    """Takes a function that gives the masses up to x and above it."""
    expression(f"log_cdf(x, {text})", lambda *point: log(f(*point)[0]), *axes)
    expression(f"log_ccdf(x, {text})", lambda *point: log(f(*point)[1]), *axes)


def symmetric(z: mpf, tail: mpf) -> tuple[mpf, mpf]:
    return (tail, 1 - tail) if z < 0 else (1 - tail, tail)


@mp.workdps(80)
def gamma_tails(a: mpf, x: mpf) -> tuple[mpf, mpf]:
    return gammainc(a, 0, x, regularized=True), gammainc(a, x, inf, regularized=True)


@mp.workdps(80)
def beta_tails(a: mpf, b: mpf, x: mpf) -> tuple[mpf, mpf]:
    return betainc(a, b, 0, x, regularized=True), betainc(b, a, 0, 1 - x, regularized=True)


@mp.workdps(80)
def count_tails(x: mpf, most: int, log_mass: Callable[[mpf], mpf]) -> tuple[mpf, mpf]:
    masses = [exp(log_mass(mpf(k))) for k in range(most + 1)]
    return sum(m for k, m in enumerate(masses) if k <= x), sum(m for k, m in enumerate(masses) if k > x)


def xlog(x: mpf, y: mpf) -> mpf:
    return x * log(y) if x else mpf(0)


def lbeta(a: mpf, b: mpf) -> mpf:
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def lchoose(n: mpf, k: mpf) -> mpf:
    return loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)


def expit(x: mpf) -> mpf:
    return 1 / (1 + exp(-x))


def phi(x: mpf) -> mpf:
    return erfc(-x / sqrt(2)) / 2


def normal(x: mpf, mu: mpf, sigma: mpf) -> mpf:
    return -log(sigma * sqrt(2 * pi)) - ((x - mu) / sigma) ** 2 / 2


def student(x: mpf, nu: mpf, sigma: mpf) -> mpf:
    nu = mpf(nu)
    return -lbeta(nu / 2, mpf(0.5)) - log(sigma * sqrt(nu)) - (nu + 1) / 2 * log(1 + (x / sigma) ** 2 / nu)


def gamma(x: mpf, shape: mpf, rate: mpf) -> mpf:
    return shape * log(rate) - loggamma(shape) + (shape - 1) * log(x) - rate * x


def partial(x: mpf, shape: mpf) -> mpf:
    return (shape - 1) * log((1 - x * x) / 4) - lbeta(shape, shape) - log(2)


def poisson(x: mpf, rate: mpf) -> mpf:
    return xlog(x, rate) - rate - loggamma(x + 1)


def binomial(x: mpf, n: float, p: mpf, q: mpf) -> mpf:
    return lchoose(mpf(n), x) + xlog(x, p) + xlog(n - x, q)


def failures(x: mpf, shape: mpf, mean: mpf) -> mpf:
    return lchoose(x + shape - 1, x) + shape * log(shape / (shape + mean)) + xlog(x, mean / (shape + mean))


def ordered(x: mpf, eta: mpf, gap: mpf) -> mpf:
    low, high = [-inf, -1, 0, gap, inf][int(x) - 1 :][:2]
    # The difference is taken in the tail where both of its terms are small.
    return log(expit(high - eta) - expit(low - eta) if eta > 0 else expit(eta - low) - expit(eta - high))


def hmm(series: list[float], start: list[mpf], moves: list[list[mpf]], *states: Callable[[mpf], mpf]) -> mpf:
    mass = start
    for y in series:
        joint = [m * exp(state(mpf(y))) for m, state in zip(mass, states)]
        mass = [sum(j * row[k] for j, row in zip(joint, moves)) for k in range(len(states))]
    return log(sum(mass))


# Sums of squares are factored, which is as if the mean moved by its last digit. So x is never the mean.
law("normal(a, b)", normal, REAL, [0, 1.001e12], SCALE)
law("std_normal()", lambda x: normal(x, 0, 1), REAL)
law("half_normal(a)", lambda x, a: log(2) + normal(x, 0, a), [0, *SCALE], SCALE)
law("lognormal(a, b)", lambda x, a, b: normal(log(x), a, b) - log(x), POSITIVE, [-800, 2], SCALE)
law("cauchy(a, b)", lambda x, a, b: student(x - a, 1, b), [-1e200, *REAL], [1e12], SCALE)
law("half_cauchy(a)", lambda x, a: log(2) + student(x, 1, a), [0, *SCALE, 1e200], SCALE)
law("student_t(a, 0, b)", student, [0, -40, 1e12, 1e100], [1e-100, 0.01, 4, 1e15, 1e100], [1e-100, 1.5, 1e100])
law("laplace(a, b)", lambda x, a, b: -log(2 * b) - abs(x - a) / b, REAL, [1e12], SCALE)
law("logistic(a, b)", lambda x, a, b: log(expit((x - a) / b) * expit((a - x) / b) / b), REAL, [1e12], SCALE)
law("exponential(a)", lambda x, a: log(a) - a * x, [0, *POSITIVE], SCALE)
law("gamma(a, b)", gamma, POSITIVE, SHAPE, [1e-300, 1.5, 1e100])
law("chi_square(a)", lambda x, a: gamma(x, a / 2, 0.5), POSITIVE, SHAPE)
law("inv_gamma(a, b)", lambda x, a, b: gamma(1 / x, a, b) - 2 * log(x), POSITIVE, SHAPE, [1e-300, 1.5, 1e100])
law("weibull(a, b)", lambda x, a, b: log(a / b) + (a - 1) * log(x / b) - (x / b) ** a, POSITIVE, SHAPE, [1e-100, 1.5, 1e100])
law("beta(a, b)", lambda x, a, b: (a - 1) * log(x) + (b - 1) * log(1 - x) - lbeta(a, b), PROPORTION, SHAPE, [1e-300, 2.5, 1e50])
law("uniform(-a, a)", lambda x, a: -log(2 * a) if x <= a else -inf, [0, 1], POSITIVE)
expression("[x, 1 - x] ~ dirichlet([a, b])", lambda x, a, b: (a - 1) * log(x) + (b - 1) * log(1 - x) - lbeta(a, b), PROPORTION, SHAPE, [1e-300, 2.5])
expression("[x, 1] ~ multi_normal(0, [[a^2, a * b], [a * b, 1]])", lambda x, a, b: normal(x, 0, a) + normal(1, b * x / a, sqrt(1 - b * b)), [0.3, -1e30], SCALE, [0, 0.99])
expression("[x, 1] ~ multi_normal_cholesky(0, [[a, 0], [b, 1]])", lambda x, a, b: normal(x, 0, a) + normal(1, b * x / a, 1), [0.3, -1e30], SCALE, [0, 0.99])
# The partial correlations are independent, and beta on (-1, 1).
expression(
    "[[1, x, b], [x, 1, 0], [b, 0, 1]] ~ lkj_corr(a)",
    lambda x, a, b: partial(x, a + 0.5) + partial(b, a + 0.5) + partial(-x * b / sqrt((1 - x * x) * (1 - b * b)), a) - log((1 - x * x) * (1 - b * b)) / 2,
    [0, -0.6], SHAPE[1:], [0.3, 0.79],
)

law("bernoulli(a)", lambda x, a: binomial(x, 1, a, 1 - a), [0, 1], PROBABILITY)
law("binomial(1e9, a)", lambda x, a: binomial(x, 1e9, a, 1 - a), [*COUNT, 1e9 - 1], PROBABILITY)
law("binomial_logit(1000, a)", lambda x, a: binomial(x, 1000, expit(a), expit(-a)), [*COUNT[:4], 999], LOGIT)
law("beta_binomial(1000, a, b)", lambda x, a, b: lchoose(mpf(1000), x) + lbeta(x + a, 1000 - x + b) - lbeta(a, b), [0, 7, 1000], [*SHAPE, 1e20], [1e-300, 2.5, 1e20])
law("poisson(a)", poisson, COUNT, [0, *POSITIVE])
law("poisson_log(a)", lambda x, a: poisson(x, exp(a)), COUNT, [-1e18, -800, 0.3, 40, 600])
law("poisson(3 * exp(a))", lambda x, a: poisson(x, 3 * exp(a)), COUNT, [-1e18, -800, 0.3, 40, 600])
law("negative_binomial(a, b)", lambda x, a, b: failures(x, a, a / b), COUNT[:4], [*SHAPE, 1e20], [1e-100, 1.5, 1e20])
law("negative_binomial_2(a, b)", lambda x, a, b: failures(x, b, a), COUNT[:4], [0, 1e-150, 1.5, 1e20, 1e150], [1e-150, 2.5, 1e20, 1e150])
law("negative_binomial_2_log(a, b)", lambda x, a, b: failures(x, b, exp(a)), COUNT[:4], [-1e18, -800, 0.3, 800, 1e18], [1e-300, 2.5, 1e20])
law("point_mass(7)", lambda x: mpf(0) if x == 7 else -inf, [7])
expression("[x, 3] ~ multinomial([a, 1 - a])", lambda x, a: binomial(x, x + 3, a, 1 - a), COUNT[:4], PROBABILITY)
law("categorical([a, 0, 1 - a])", lambda x, a: log([a, 0, 1 - a][int(x) - 1]), [1, 2, 3], PROBABILITY)
law("categorical_logit([0, a, b])", lambda x, a, b: [0, a, b][int(x) - 1] - log(1 + exp(a) + exp(b)), [1, 2, 3], LOGIT, [-800, 1e9, 1e18])
law("ordered_logistic(a, [-1, 0, b])", ordered, [1, 2, 3, 4], LOGIT, [0, 1e-200, 2, 1000])

for link in ["bernoulli_logit(a)", "bernoulli(inv_logit(a))", "bernoulli(exp(a) / (1 + exp(a)))", "bernoulli(1 - inv_logit(-a))"]:
    law(link, lambda x, a: log(expit(a if x else -a)), [0, 1], LOGIT)
law("bernoulli(Phi(a))", lambda x, a: log(phi(a if x else -a)), [0, 1], LOGIT)
law("bernoulli(1 - exp(-exp(a)))", lambda x, a: log(1 - exp(-exp(a))) if x else -exp(a), [0, 1], [-700, -40, 0.3, 5, 40])

law("mixture([a, 1 - a], normal(0, 1), normal(b, 2))", lambda x, a, b: log(a * exp(normal(x, 0, 1)) + (1 - a) * exp(normal(x, b, 2))), [0.3, -800, 1e12], PROBABILITY, [5, 1e12])
law("mixture([inv_logit(a), 1 - inv_logit(a)], point_mass(0), poisson(b))", lambda x, a, b: log(expit(a) * (x == 0) + expit(-a) * exp(poisson(x, b))), [0, 7], LOGIT, [0, 1.5, 1e9])
law("mixture([a, 1 - a], point_mass(0), lognormal(0, b))", lambda x, a, b: log(1 - a) + normal(log(x), 0, b) - log(x) if x else log(a), [0, 2.5], PROBABILITY, [1.5])

SERIES = [4, 6, 5, 3, 7, 300, 5, 4, 6, 5, 3, 6, 4, 5, 7, 4, 5, 6, 3, 5, 290, 310, 305, 295, 288, 301]
expression(
    f"{SERIES} ~ hmm_from([1, 0], [[1 - a, a], [0, 1]], poisson(5), poisson(b))",
    lambda a, b: hmm(SERIES, [1, 0], [[1 - a, a], [0, 1]], lambda y: poisson(y, 5), lambda y: poisson(y, b)),
    [*PROBABILITY, 0.0909], [0, 5, 102.8, 298, 1e9],
)
expression(
    f"{SERIES} ~ hmm([[1 - a, a], [b, 1 - b]], normal(5, c), normal(300, c))",
    lambda a, b, c: hmm(SERIES, [b / (a + b), a / (a + b)], [[1 - a, a], [b, 1 - b]], lambda y: normal(y, 5, c), lambda y: normal(y, 300, c)),
    PROBABILITY, [1e-300, 1e-140, 0.3, 1], [1e-9, 8, 100],
)
expression(
    f"{SERIES} ~ hmm_from([a, 0, 1 - a], [[0.5, 0.5, 0], [0, 1 - b, b], [b, 0, 1 - b]], normal(300, c), poisson(5), point_mass(4))",
    lambda a, b, c: hmm(SERIES, [a, 0, 1 - a], [[0.5, 0.5, 0], [0, 1 - b, b], [b, 0, 1 - b]], lambda y: normal(y, 300, c), lambda y: poisson(y, 5), lambda y: log(int(y == 4))),
    [0, 1e-300, 1], [0, 1e-200, 0.3, 1], [1e-3, 10],
)
expression(
    f"{SERIES} ~ by((1..26) % 9 == 0, hmm_from([1, 0], [[1 - a, a], [0.5, 0.5]], poisson(5), poisson(b)))",
    lambda a, b: sum(
        hmm([y for t, y in enumerate(SERIES, 1) if (t % 9 == 0) == group], [1, 0], [[1 - a, a], [0.5, 0.5]], lambda y: poisson(y, 5), lambda y: poisson(y, b))
        for group in (True, False)
    ),
    [*PROBABILITY, 0.0909], [0, 5, 298],
)

NEAR = [-1e12, -40, -0.3, 0, 0.3, 40, 1e12]
SOME = [0, 1e-20, 0.7, 9, 900, 1e20]
MILD = [0.01, 1, 2.5, 1e3]
tails("normal(a, b)", lambda x, a, b: (phi((x - a) / b), phi((a - x) / b)), NEAR, [0, 2], [1e-9, 1.5])
tails("std_normal()", lambda x: (phi(x), phi(-x)), NEAR)
tails("half_normal(a)", lambda x, a: (1 - 2 * phi(-x / a), 2 * phi(-x / a)), SOME, [1.5])
tails("lognormal(a, b)", lambda x, a, b: (phi((log(x) - a) / b), phi((a - log(x)) / b)), SOME[1:], [2], [1e-3, 1.5])
tails("cauchy(a, b)", lambda x, a, b: (0.5 + atan((x - a) / b) / pi, 0.5 - atan((x - a) / b) / pi), NEAR, [0, 2], [1e-9, 1.5])
tails("half_cauchy(a)", lambda x, a: (2 * atan(x / a) / pi, 1 - 2 * atan(x / a) / pi), SOME, [1.5])
tails("student_t(a, 0, b)", lambda x, a, b: symmetric(x, beta_tails(a / 2, 0.5, a / (a + (x / b) ** 2))[0] / 2), NEAR, MILD, [1.5])
tails("laplace(a, b)", lambda x, a, b: symmetric(x - a, exp(-abs(x - a) / b) / 2), NEAR, [2], [1.5])
tails("logistic(a, b)", lambda x, a, b: (expit((x - a) / b), expit((a - x) / b)), NEAR, [2], [1.5])
tails("exponential(a)", lambda x, a: gamma_tails(1, a * max(x, 0)), [-1, *SOME], [1e-9, 1.5])
tails("gamma(a, b)", lambda x, a, b: gamma_tails(a, b * x), SOME, MILD, [1e-9, 1.1])
tails("chi_square(a)", lambda x, a: gamma_tails(a / 2, x / 2), SOME, MILD)
tails("inv_gamma(a, b)", lambda x, a, b: gamma_tails(a, b / x)[::-1], SOME[1:], MILD, [700])
tails("weibull(a, b)", lambda x, a, b: gamma_tails(1, (x / b) ** a), SOME, MILD[:3], [1.5])
tails("beta(a, b)", lambda x, a, b: beta_tails(a, b, x), [0, *PROPORTION[1:], 0.5, 1], MILD, MILD)
tails("uniform(-a, a)", lambda x, a: (min((a + x) / (2 * a), 1), max((a - x) / (2 * a), 0)), [0, 1], [0.7, 900])
tails("bernoulli(a)", lambda x, a: [(0, 1), (1 - a, a), (1, 0)][int(x) + 1], [-1, 0, 1], PROBABILITY)
tails("bernoulli_logit(a)", lambda x, a: (expit(-a), expit(a)), [0], [-800, 0.3, 800])
tails("binomial(50, a)", lambda x, a: count_tails(x, 50, lambda k: binomial(k, 50, a, 1 - a)), [-1, 0, 7.5, 49, 50, 60], [0, *PROPORTION[1:], 1])
tails("binomial_logit(50, a)", lambda x, a: count_tails(x, 50, lambda k: binomial(k, 50, expit(a), expit(-a))), [0, 7, 49], [-800, 0.3, 40])
tails("poisson(a)", lambda x, a: gamma_tails(x + 1, a)[::-1], COUNT[:4], SOME)
tails("poisson_log(a)", lambda x, a: count_tails(x, 900, lambda k: poisson(k, exp(a))), COUNT[:3], [-40, 0.3, 3])
tails("negative_binomial(a, b)", lambda x, a, b: beta_tails(a, x + 1, b / (1 + b)), COUNT[:4], MILD, [1e-9, 1.5])
tails("negative_binomial_2(a, b)", lambda x, a, b: count_tails(x, 2000, lambda k: failures(k, b, a)), COUNT[:3], [0, 1.5], MILD[1:])
tails("negative_binomial_2_log(a, b)", lambda x, a, b: beta_tails(b, x + 1, b / (b + exp(a))), COUNT[:4], [-40, 0.3, 40], MILD)
expression("log_diff_exp(log(a + b), log(b))", lambda a, b: log(a), [0, 0.7, 1e20], [0, 1e-20, 1.5])
expression("log_diff_exp(log_cdf(a + 1, std_normal()), log_cdf(a, std_normal()))", lambda a: log(phi(a + 1) - phi(a)), [-800, 0.3, 30])
expression("log(-log1m_exp(-a))", lambda a: log(-log(1 - exp(-a))), [1e-300, 0.7, 40, 700])

for text in ["log1p_exp(a)", "log(1 + exp(a))", "log1p(exp(a))", "-log_inv_logit(-a)"]:
    expression(text, lambda a: log(1 + exp(a)), LOGIT)
for text in ["log_sum_exp(a, b)", "log_sum_exp([a, b])", "log(exp(a) + exp(b))"]:
    expression(text, lambda a, b: log(exp(a) + exp(b)), LOGIT, [-1e18, -800, 800])
expression("log_sum_exp(log([a, b]))", lambda a, b: log(a + b), [0, 1e-300], [0, 1e300])
expression("log(softmax([a, b])[1])", lambda a, b: log(expit(a - b)), LOGIT, [-800, 1e9, 1e18])
expression("log_mix(a, b, c)", lambda a, b, c: log(a * exp(b) + (1 - a) * exp(c)), PROBABILITY, [-1e9, 800], [-800, 1e9])
expression("inv_logit(a) * exp(-min(a, 0))", lambda a: expit(a) * exp(-min(a, 0)), [-700, -40, 0.3, 800])
expression("Phi(a) * exp(a^2 / 2)", lambda a: phi(a) * exp(a * a / 2), [-37, -8, 0.3, 8])
expression("log_Phi(a)", lambda a: log(phi(a)), LOGIT)
expression("logit(a)", lambda a: log(a / (1 - a)), PROPORTION)
expression("log1m(a) / a", lambda a: log(1 - a) / a, PROPORTION)
expression("log1p(a) / a", lambda a: log(1 + a) / a, POSITIVE)
expression("log1p_square(a)", lambda a: log(1 + a * a), POSITIVE)
expression("log2(a)", lambda a: log(a, 2), [5e-324, *POSITIVE])
expression("log10(a)", lambda a: log(a, 10), [5e-324, *POSITIVE])
for name, g in {"expm1": lambda a: exp(a) - 1, "sinh": sinh, "cosh": cosh, "tanh": tanh, "atan": atan}.items():
    expression(f"{name}(a) / a", lambda a: g(a) / a, [-600, -1e-20, 1e-100, 0.3, 40, 600])
expression("lgamma(a)", loggamma, POSITIVE)
expression("lbeta(a, b)", lbeta, POSITIVE, POSITIVE)
expression("log_rising_factorial(a, b)", lambda a, b: loggamma(a + b) - loggamma(a), POSITIVE, [0, 1e-20, 7.5, 1000, 1e50])
expression("lchoose(a + b, a)", lambda a, b: lchoose(a + b, a), [0, 1, 7, 1e15], [0, 1, 7, 1e15])
expression("sd(a + [1, 2, 4])", lambda a: sqrt(mpf(7) / 3), [0, 1e9])
