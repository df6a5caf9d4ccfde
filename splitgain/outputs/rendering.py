"""Renders a template that an instructor may have replaced."""

import jinja2

from generator.errors import InputError
from templates import render


def rendered(name: str, own_folder: str | None, /, **context: object) -> str:
    try:
        return render(name, own_folder, **context)
    except Exception as error:  # a template can call anything
        if own_folder is None:
            raise
        place = own_folder
        if isinstance(error, jinja2.TemplateSyntaxError):
            place = f"{error.filename}, line {error.lineno}"
        raise InputError(f"{place}: The template for {name} fails: {error}.") from None
