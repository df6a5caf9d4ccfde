"""A problem of any kind, from the data that a question prints."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.errors import InputError
from generator.kinds import KINDS
from generator.text.wording import listed
from splitgain.commands.own.problems import TABLE_KEYS, counts_problem, table_records
from splitgain.commands.recipes import RECIPE_KEYS
from splitgain.commands.settings import plain_errors

_FORMS = {name: (kind, *kind.other_forms.values()) for name, kind in KINDS.items()}
GIVEN_KEYS = tuple(key for forms in _FORMS.values() for form in forms for key in form.given_keys)
# The keys that say how splits and a table are to be read.
_READING = {"splits": ("parent",), "table": TABLE_KEYS}


def keys_of(form: type[Drawable]) -> list[str]:
    return [each for key in form.given_keys for each in (key, *_READING.get(key, ()))]


def kinds_taking(key: str) -> list[str]:
    takers = (name for name in _FORMS if any(key in form.given_keys for form in _FORMS[name]))
    return [f'kind = "{name}"' for name in takers]


def given_form(keys: Mapping[str, Any]) -> type[Drawable] | None:
    """The form of the named kind whose data these are, if they are any."""
    forms = [form for form in _FORMS.get(str(keys.get("kind")), ()) if form.given_keys]
    data = {key for form in forms for key in form.given_keys if key in keys} - {*RECIPE_KEYS}
    if not data:
        return None
    fitting = [form for form in forms if data <= {*form.given_keys}]
    if not fitting:
        ways = "; or by ".join(listed(form.given_keys) for form in forms)
        raise InputError(f"A {keys['kind']} problem is given by {ways}.")
    named = KINDS[keys["kind"]].in_form(str(keys.get("form")))
    return named if named in fitting else fitting[0]


def given_problem(
    form: type[Drawable], keys: Mapping[str, Any], recipe: Recipe, home: Path, encoding: str | None
) -> tuple[Drawable, list[str]]:
    """The problem, and notes on how its table was read."""
    data, notes = {key: keys[key] for key in form.given_keys if key in keys}, list[str]()
    if (
        "form" in keys
        and "form" not in data
        and KINDS[recipe.kind].in_form(keys["form"]) is not form
    ):
        raise InputError(f"These data are not those of the form {keys['form']}.")
    if "splits" in data:
        data["splits"] = counts_problem(data["splits"], keys.get("parent"), "gini", "2").candidates
    if "table" in data:
        columns = {key: keys[key] for key in TABLE_KEYS if key in keys}
        data["table"], notes = table_records(home / data["table"], columns, encoding, recipe)
    if form.outcomes:
        data |= {"criterion": recipe.criterion, "log": recipe.log}
    with plain_errors():
        return form.given(data), notes
