"""Simulates the corpus's data and writes its references, using none of the runner's code.

    python3 -B bench/corpus/references ['tuned/radon*' ...]

It needs SciPy. Each set has a module of its name in this folder.
"""
import importlib
import sys
from fnmatch import fnmatch
from pathlib import Path

from files import CORPUS, recipes, write_answer

for module in sorted(Path(__file__).parent.glob("*.py")):
    if (CORPUS / module.stem).is_dir():
        importlib.import_module(module.stem)
for name, recipe in recipes.items():
    if any(fnmatch(name, pattern) for pattern in sys.argv[1:] or ["*"]):
        print(name, flush=True)
        write_answer(name, recipe())
