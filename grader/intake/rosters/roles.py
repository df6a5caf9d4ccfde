"""Which column of a class list is which. What the titles leave in doubt is asked, not guessed."""

import re
from collections.abc import Mapping, Sequence

from generator.errors import InputError, unknown
from grader.intake.columns import described, is_email, mostly, numbers_the_rows, role_of
from grader.intake.rosters.layouts import Layout, layout_of
from grader.intake.tables import Row, cell

ROLES = ("name", "first", "last", "id", "email", "username")
_NAMES = {"name", "first", "last", "student"}
_HEADER_WITHIN = 20
_CODE = re.compile(r"^(?=.*\d)[\w-]{3,}$")


def stated_roles(columns: Mapping[str, str]) -> dict[str, str]:
    for role in columns:
        if role.casefold() not in ROLES:
            raise unknown("role", role, ROLES)
    return {role.casefold(): str(title).strip() for role, title in columns.items()}


def header_of(rows: Sequence[Row], stated: Mapping[str, str]) -> int | None:
    """The row with the most titles that were stated or that we know, else a platform's."""
    wanted = {title.casefold() for title in stated.values() if title.strip("0123456789")}

    def titled(index: int) -> int:
        row = rows[index][1]
        near = [each for _, each in rows[max(0, index - 1) : index + 2] if each != row]
        # A word such as "Student" that stands in the next row too is a value. Sid is a name.
        titles = {t for i, t in enumerate(row) if all(cell(each, i) != t for each in near)}
        known = [t for t in titles - {"Sid"} if role_of(t) in (*ROLES, "student")]
        named = [t for t in titles if t.casefold() in wanted]
        return 0 if any(map(is_email, row)) else len(known) + len(ROLES) * len(named)

    counts = list(map(titled, range(min(len(rows), _HEADER_WITHIN))))
    if any(counts):
        return counts.index(max(counts))
    body = [row for _, row in rows]
    return 0 if body[1:] and layout_of(body[0], body[1:]).name else None


def roles_of(
    titles: Sequence[str], body: Sequence[Sequence[str]], layout: Layout, stated: Mapping[str, str]
) -> dict[str, int]:
    """Each role's column. With no `titles`, columns are known by number."""
    width = max(map(len, (titles, *body)))
    cells = [[cell(row, index) for row in body] for index in range(width)]

    def ask(doubt: str, role: str) -> InputError:
        shown = ", ".join(f"{i} “{t}”" for i, t in enumerate(titles or body[0], 1) if t)
        return InputError(
            f"{doubt} Its {'header' if titles else 'first row'} is: {shown}. Say which column is "
            f"which with `columns` ROLE=TITLE, as in `columns` {role}=TITLE. The roles are "
            f"{', '.join(ROLES)}. Leave TITLE empty for none; with no header, give its number."
        )

    if not titles and not stated:
        if width > 1 or _has_a_heading(cells[0]):
            raise ask("It has no title that says which column is which.", "name")
        return {"student": 0}
    found = {i: role for i, t in enumerate(titles) if (role := role_of(t)) in (*ROLES, "student")}
    for index, role in layout.roles(titles).items():
        # Where a layout goes by place, a title outranks it; but "Nombre" may be a first name.
        if not layout.cells or found.get(index, "name") == "name":
            found[index] = role
    replaced = {*stated, *(_NAMES if "name" in stated else ())}
    found = {index: role for index, role in found.items() if role not in replaced}
    for role, title in stated.items():
        named = [
            i for i, each in enumerate(titles) if title and each.casefold() == title.casefold()
        ]
        named = named or [i for i in range(width) if title == str(i + 1)]
        if title and len(named) != 1:
            raise ask(f"It has {'two columns' if named else 'no column'} “{title}”.", role)
        found |= dict.fromkeys(named, role)

    roles: dict[str, int] = {}
    for role in dict.fromkeys(found.values()):
        filled = [i for i in found if found[i] == role and any(cells[i])]
        rivals = [i for i in filled if not (numbers_the_rows(cells[i]) and filled[1:])]
        if len({tuple(cells[i]) for i in rivals}) > 1:
            raise ask(f"More than one column could be the {role}.", role)
        roles |= dict.fromkeys([role] * bool(rivals), min(rivals, default=0))
    spare = [cells[i] for i in range(width) if i not in found and not layout.name]
    if "email" not in {*roles, *stated} and any(map(mostly, spare)):
        raise ask("No title says which e-mail address is the student's own.", "email")
    coded = any(mostly(each, _CODE) and len(set(each)) == len(each) for each in spare)
    if coded and not {"id", "email", "username"} & {*roles, *stated}:
        raise ask("No title says whether a column holds the students' IDs.", "id")
    wordy = any(all(described(text).name for text in each if text) and any(each) for each in spare)
    whole = {"name", "student"} & {*roles, *stated} or {"first", "last"} <= {*roles, *stated}
    if (body and not roles) or (wordy and not whole and not _NAMES & set(stated)):
        raise ask("No title says which columns hold the whole name.", "name")
    return roles


def _has_a_heading(lines: Sequence[str]) -> bool:
    """Whether the first line is unlike all the rest: a word above whole names, or above IDs."""
    first, *rest = (described(line).name.split() for line in lines)
    above_names = len(first) == 1 and len(rest) > 1 and all(words[1:] for words in rest)
    return above_names or bool(first and rest and not any(rest))
