"""One way to render, with an escaper for each format, chosen by the template's folder."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol

import jinja2
from markupsafe import Markup, escape

from templates.markdown import as_html, as_typst
from templates.notations import MATHML, MATHML_BREAK, TEX, TYPST, typst_lines, typst_string

_HERE = Path(__file__).parent
_MATH = '<math displaystyle="true">'


class Formula(Protocol):
    def write(self, notation: Mapping[str, Any]) -> str: ...


def escaped_for_typst(value: object) -> object:
    """Numbers stay numbers; all other text becomes a string literal. Templates write code."""
    if type(value) is str:  # by far the commonest
        return _literal(value)
    if isinstance(value, Markup):
        return value
    if isinstance(value, bool):
        return Markup(str(value).lower())
    if isinstance(value, int | float):
        return round(value, 2)
    return _literal(str(value))


@lru_cache(maxsize=4096)
def _literal(text: str) -> Markup:
    return Markup(typst_string(text))


# A class's problems have many terms in common.
@lru_cache(maxsize=12_000)
def _mathml(formula: Formula) -> Markup:
    pieces = formula.write(MATHML).replace(MATHML_BREAK, f"</math>{_MATH}")
    return Markup(f"{_MATH}{pieces}</math>")


@lru_cache(maxsize=12_000)
def _tex(formula: Formula) -> Markup:
    return escape(rf"\({formula.write(TEX)}\)")


@lru_cache(maxsize=12_000)
def _typst_lines(formula: Formula, letters: int) -> Markup:
    return Markup(typst_lines(formula.write(TYPST), letters))


@cache
def _environment(typst: bool, own_folder: str | None) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([own_folder, _HERE] if own_folder else _HERE),
        autoescape=True,
        finalize=escaped_for_typst if typst else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=own_folder is not None,
    )
    environment.filters.update(
        markdown=as_typst if typst else as_html,
        jpeg=lambda data: Markup(f"data:image/jpeg;base64,{b64encode(data).decode()}"),
        remembered=cache,
        mathml=_mathml,
        tex=_tex,
        typst=lambda formula: Markup(formula.write(TYPST)),
        typst_lines=_typst_lines,
        points=lru_cache(maxsize=4096)(lambda value: Markup(f"{round(value, 2):g}")),
    )
    return environment


def render(name: str, own_folder: str | None = None, /, **context: object) -> str:
    """Render a template. A file of the same name in `own_folder` takes the built-in one's place."""
    return _environment(name.startswith("pdf/"), own_folder).get_template(name).render(context)
