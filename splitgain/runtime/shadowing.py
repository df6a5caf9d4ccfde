"""Our packages have plain names, which a user's own `grader.py` can hide."""

import sys
from importlib.util import find_spec
from pathlib import Path


def check_packages() -> None:
    home = Path(__file__).parents[2]
    for name in ("generator", "grader", "templates"):
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            found = getattr(find_spec(name), "origin", None)
        if found is None or Path(found).resolve() != (home / name / "__init__.py").resolve():
            raise ImportError(
                f"splitgain needs its own package {name!r}, but {found or 'another module'} "
                "hides it. Rename that file or folder."
            )
