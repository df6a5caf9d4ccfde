"""Columns that may be no attribute: one that names the rows, and one that counts them."""

import re
from collections.abc import Sequence

from generator.errors import InputError
from generator.kinds.shared.counts import MOST_CHILDREN
from generator.trees.records import Column
from generator.trees.search import MOST_GROUPED_VALUES
from grader.intake.columns import plain

_IDENTIFIER = re.compile(r"(.* )?(id|name|identifier)|[rts]id|id .*")
_ROW_NUMBER = re.compile(
    r"|unnamed 0|column 1|i|idx|index|rownames|no|nr|num|number"
    r"|(row|record|example|instance|case|obs|observation|sample|item|serial|s|sr|sl)"
    r" ?(no|nr|number)?"
)
_COUNT = re.compile(
    r"counts?|freq|frequency|n|total|(number|no|count) of (records|cases|rows)|anzahl"
)
_MAYBE_A_COUNT = re.compile(r"weights?|wt|w|cases|records|number|num|.*count|(number|no) of .*")
_FEWEST_TO_DOUBT = 5  # in fewer rows, values may all differ by chance


def unfit(column: Column, binary: bool) -> str:
    """Why a column can't be split on, if it can't."""
    most = MOST_GROUPED_VALUES if binary else MOST_CHILDREN
    if len(set(column.cells)) < 2:
        return f"{column.name} is the same in every record, so it is left out."
    if len(column.values) > most:
        return f"{column.name} has over {most} values, so it is left out."
    return ""


def names_the_rows(column: Column, *, titled: bool, counted: bool) -> bool:
    """Such a column would win every split. If its title doesn't say what it is, ask."""
    cells = column.cells
    if len(set(cells)) < len(cells):
        return False
    title = plain(re.sub(r"(?<=[a-z])(?=I[dD]\b)", " ", column.name)) if titled else ""
    found = [re.fullmatch(r"(\D*)(\d{1,18})", text) for text in cells]
    places = [int(each[2]) for each in found if each]
    run = len(places) == len(cells) and max(places) - min(places) == len(cells) - 1
    if _IDENTIFIER.fullmatch(title) or (_ROW_NUMBER.fullmatch(title) and run):
        return True
    many = len(cells) >= _FEWEST_TO_DOUBT
    from_the_top = run and min(places) <= 1 and len(cells) > 2
    in_order = run and places == sorted(places)
    if (from_the_top and in_order) or (many and (from_the_top or in_order)):
        doubt = "It numbers the rows"
    elif many and column.values and not counted:
        doubt = "All its values differ"
    else:
        return False
    raise InputError(
        f"Is {column.name} an attribute? {doubt}, as an ID does. Leave it out with `ignore` "
        f'"{column.name}", or split on it with `keep` "{column.name}".'
    )


def query_count(column: Column, others: Sequence[Column], *, last: bool) -> None:
    """A table of frequencies lists each mix of categories once."""
    if not all(map(str.isdigit, column.cells)):
        return
    title, rows = plain(column.name), list(zip(*(other.cells for other in others), strict=True))
    tabulated = all(other.values for other in others) and len(set(rows)) == len(rows)
    if _COUNT.fullmatch(title) or (tabulated and (last or _MAYBE_A_COUNT.fullmatch(title))):
        raise InputError(
            f"Does {column.name} count the records that each row stands for? If so, use `weight` "
            f'"{column.name}" (or `counts`, for a column for each class). If it is an attribute, '
            f'use `keep` "{column.name}"; if neither, `ignore`.'
        )
