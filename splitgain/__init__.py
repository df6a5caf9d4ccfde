"""Decision-tree exam practice: exact problems, and marking that names the mistake.

>>> import splitgain
>>> splitgain.solve([[(3, 1), (1, 5)]]).to_dict()["steps"]["A.gain"]
{'exact': '49/300', 'decimal': '0.1633'}
"""

from importlib import import_module
from typing import TYPE_CHECKING

from splitgain.runtime.shadowing import check_packages

check_packages()

if TYPE_CHECKING:
    from generator.errors import InputError as InputError
    from grader.classwork.summary.results import Results as Results
    from grader.marking.marker import Mark as Mark
    from splitgain.commands.banks import export as export
    from splitgain.commands.decks import deck as deck
    from splitgain.commands.latecomers import add_students as add_students
    from splitgain.commands.marks.amending import amend as amend
    from splitgain.commands.marks.grading import grade as grade
    from splitgain.commands.marks.term import term as term
    from splitgain.commands.own.solved import Checked as Checked
    from splitgain.commands.own.solved import Solved as Solved
    from splitgain.commands.own.solving import check as check
    from splitgain.commands.own.solving import solve as solve
    from splitgain.commands.own.solving import solve_problem as solve_problem
    from splitgain.commands.own.solving import solve_table as solve_table
    from splitgain.commands.worksheets import worksheet as worksheet
    from splitgain.runtime.written import Written as Written

__version__ = "0.1.0"

# Loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "Checked": "splitgain.commands.own.solved",
    "InputError": "generator.errors",
    "Mark": "grader.marking.marker",
    "Results": "grader.classwork.summary.results",
    "Solved": "splitgain.commands.own.solved",
    "Written": "splitgain.runtime.written",
    "add_students": "splitgain.commands.latecomers",
    "amend": "splitgain.commands.marks.amending",
    "check": "splitgain.commands.own.solving",
    "deck": "splitgain.commands.decks",
    "export": "splitgain.commands.banks",
    "grade": "splitgain.commands.marks.grading",
    "solve": "splitgain.commands.own.solving",
    "solve_problem": "splitgain.commands.own.solving",
    "solve_table": "splitgain.commands.own.solving",
    "term": "splitgain.commands.marks.term",
    "worksheet": "splitgain.commands.worksheets",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'splitgain' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return list(_HOMES)
