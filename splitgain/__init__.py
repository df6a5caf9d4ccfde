"""Decision-tree exam practice: exact problems, and marking that names the mistake.

>>> import splitgain
>>> splitgain.solve([[(3, 1), (1, 5)]]).to_dict()["steps"]["A.gain"]
{'exact': '49/300', 'decimal': '0.1633'}
"""

from importlib import import_module
from typing import TYPE_CHECKING

from splitgain.shadowing import check_packages

check_packages()

if TYPE_CHECKING:
    from generator.errors import InputError as InputError
    from grader.classwork.results import Results as Results
    from grader.marking.marker import Mark as Mark
    from splitgain.banks import export as export
    from splitgain.decks import deck as deck
    from splitgain.grading import grade as grade
    from splitgain.latecomers import add_students as add_students
    from splitgain.solving import Checked as Checked
    from splitgain.solving import Solved as Solved
    from splitgain.solving import check as check
    from splitgain.solving import solve as solve
    from splitgain.solving import solve_table as solve_table
    from splitgain.worksheets import worksheet as worksheet
    from splitgain.written import Written as Written

__version__ = "0.1.0"

# Loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "Checked": "splitgain.solving",
    "InputError": "generator.errors",
    "Mark": "grader.marking.marker",
    "Results": "grader.classwork.results",
    "Solved": "splitgain.solving",
    "Written": "splitgain.written",
    "add_students": "splitgain.latecomers",
    "check": "splitgain.solving",
    "deck": "splitgain.decks",
    "export": "splitgain.banks",
    "grade": "splitgain.grading",
    "solve": "splitgain.solving",
    "solve_table": "splitgain.solving",
    "worksheet": "splitgain.worksheets",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'splitgain' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return list(_HOMES)
