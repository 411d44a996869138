"""The corpus's files: data, and the reference at the end of each posterior's YAML."""
import re
import textwrap
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from quadrature import Array, Reference

CORPUS = Path(__file__).resolve().parent.parent

# A recipe gives a posterior's reference, or the maximum of its log density.
Recipe = Callable[[], Reference | float]
recipes: dict[str, Recipe] = {}


def posterior(recipe: Recipe) -> Recipe:
    """Registers the recipe of SET/NAME.yaml, where SET is its module and NAME is its own, with hyphens."""
    recipes[f"{recipe.__module__}/{recipe.__name__.replace('_', '-')}"] = recipe
    return recipe


def load(name: str) -> list[Array]:
    return list(np.loadtxt(CORPUS / f"{name}.csv", delimiter=",", skiprows=1, ndmin=2).T)


def save(name: str, digits: int = 5, **columns: ArrayLike) -> list[Array]:
    """Writes the columns, and returns them rounded as the runner will read them."""
    np.savetxt(CORPUS / f"{name}.csv", np.column_stack(list(columns.values())), f"%.{digits}g", ",", header=",".join(columns), comments="")
    return load(name)


def indicators(groups: Array) -> Array:
    return (groups[:, None] == np.unique(groups)).astype(float)


def format_numbers(values: ArrayLike, spread: ArrayLike) -> str:
    """Rounds to a thousandth of the spread or less."""
    texts = [np.format_float_positional(round(v, 3 - int(np.floor(np.log10(s)))), trim="-") for v, s in zip(np.ravel(values), np.ravel(spread))]
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def format_reference(reference: Reference) -> str:
    lines = ["reference:"]
    for name, truth in reference.items():
        spread = truth["sd"] if "sd" in truth else np.subtract(truth["q75"], truth["q25"])
        fields = [f"{key}: {format_numbers(values, spread)}" for key, values in truth.items()]
        if np.size(spread) == 1:
            lines.append(f"  {name}: {{{', '.join(fields)}}}")
        else:
            lines.append(f"  {name}:")
            lines += [textwrap.fill(field, 120, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False) for field in fields]
    return "\n".join(lines)


def write_answer(name: str, answer: Reference | float) -> None:
    file = CORPUS / f"{name}.yaml"
    head = re.split(r"^(?:reference|maximum):", file.read_text(), flags=re.MULTILINE)[0]
    file.write_text(head + (format_reference(answer) if isinstance(answer, dict) else f"maximum: {answer:.3f}") + "\n")
